package dev.muster.view.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShortNamesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            rack-1 rack-10                                          | rack-1 rack-10
            prod-worker-eu-west-1a-007 prod-worker-eu-west-1a-008   | …eu-west-1a-007 …eu-west-1a-008
            ip-10-0-1-23.eu.compute.internal ip-10-0-1-9.eu.compute.internal | ip-10-0-1-23.… ip-10-0-1-9.eu.…
            prod-worker-eu-west-1a-007 test-worker-eu-west-1a-007   | prod-worker-eu-… test-worker-eu-…
            prodworkereuwestzonea007 prodworkereuwestzonea008       | …007 …008
            0a1b2c3d-0000-4000-8000-000000000000                    | 0a1b2c3d
            """)
    void shouldKeepWhatDiffers(String names, String expected) {
        List<String> all = List.of(names.split(" "));

        assertThat(all).map(new ShortNames(all)::of).containsExactly(expected.split(" "));
    }

    @Test
    void shouldNeverGiveTwoNamesTheSameHeading() {
        Random random = new Random(1);
        List<String> words = List.of("production", "worker", "eu", "1", "10", "a");
        for (int size = 2; size < 300; size++) {
            List<String> names = Stream.generate(() -> random.ints(1 + random.nextInt(8), 0, words.size())
                            .mapToObj(words::get)
                            .collect(Collectors.joining("-")))
                    .distinct()
                    .limit(size)
                    .toList();

            assertThat(names).map(new ShortNames(names)::of).doesNotHaveDuplicates();
        }
    }
}
