package dev.muster.log;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NewestByKeyTest {
    private record Version(long seq, long epoch, String value) implements Versioned {
        Version(long seq, String value) {
            this(seq, 1, value);
        }
    }

    private final NewestByKey<String, Version> bySeq = new NewestByKey<>();

    @ParameterizedTest(name = "seq 5 of epoch 2, then {0} of epoch {1} -> the {2}")
    @CsvSource({"4, 2, first", "5, 2, second", "6, 2, second", "4, 1, first", "6, 1, second", "4, 3, second"})
    void shouldKeepTheNewerOfTwoRecords(long seq, long epoch, String winner) {
        bySeq.put("k", new Version(5, 2, "first"));

        assertThat(bySeq.put("k", new Version(seq, epoch, "second"))).isEqualTo(winner.equals("second"));
        assertThat(bySeq.records()).extracting(Version::value).containsExactly(winner);
    }

    @Test
    void shouldComeToTheSameRowsInAnyOrder() {
        List<Runnable> log = Arrays.asList(
                () -> bySeq.put("gone", new Version(1, "removed later")),
                () -> bySeq.remove("gone", 2),
                () -> bySeq.put("back", new Version(1, "removed later")),
                () -> bySeq.remove("back", 2),
                () -> bySeq.put("back", new Version(3, "written again")));
        Random random = new Random(1);

        for (int round = 0; round < 500; round++) {
            Collections.shuffle(log, random);
            bySeq.clear();
            log.forEach(Runnable::run);

            assertThat(bySeq.records()).containsExactly(new Version(3, "written again"));
        }
    }

    @Test
    void shouldForgetTheOldestRemovalsFirst() {
        bySeq.remove("again", 5);
        bySeq.remove("once", 5);
        bySeq.remove("again", 6);

        bySeq.trimRemovals(1);

        assertThat(bySeq.isStale("once", () -> 1)).isFalse();
        assertThat(bySeq.isStale("again", () -> 1)).isTrue();
    }

    @Test
    void shouldListAReplacedKeyLastWhenAskedForOrder() {
        NewestByKey<String, Version> newest = NewestByKey.inOrder();
        List.of("a", "b", "c", "a").forEach(key -> newest.put(key, new Version(1, key)));

        assertThat(newest.keys()).containsExactly("b", "c", "a");
    }
}
