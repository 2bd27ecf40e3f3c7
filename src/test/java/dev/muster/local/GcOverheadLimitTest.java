package dev.muster.local;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.local.GcOverheadLimit.Sample;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GcOverheadLimitTest {
    /** Each period is written as its seconds, the percentage of them in collections, and the percentage of the heap. */
    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "thrashing,                       3/90/95 3/90/95 3/90/95,                 true",
        "thrashing on a large heap,       9/90/95 9/90/95 9/90/95,                 true",
        "a short peak,                    3/90/95 3/90/95 3/50/80 3/90/95 3/90/95, false",
        "quiet on a full heap,            3/10/98 3/10/98 3/10/98 3/10/98,         false",
        "busy near the limit,             3/80/92 3/80/92 3/80/92 3/80/92,         false",
        "starved of CPU,                  9/99/85 9/99/85 9/99/85 9/99/85,         false",
        "frozen in a collection for long, 3/10/95 3600/100/95 3/10/95 3/10/95,     false"
    })
    void shouldBeExceededOnlyByLastingCollectionsOfAFullHeap(String name, String periods, boolean expected) {
        AtomicReference<Sample> jvm = new AtomicReference<>(new Sample(0, 0));
        GcOverheadLimit limit = new GcOverheadLimit(jvm::get, 0);
        long now = 3000;
        boolean exceeded = limit.isExceeded(now);

        for (String period : periods.split(" ", -1)) {
            String[] figures = period.split("/", -1);
            long millis = 1000 * Long.parseLong(figures[0]);
            long gcMillis = jvm.get().gcMillis() + millis * Long.parseLong(figures[1]) / 100;
            jvm.set(new Sample(gcMillis, Long.parseLong(figures[2]) / 100.0));
            now += millis;
            exceeded |= limit.isExceeded(now);
        }

        assertThat(exceeded).isEqualTo(expected);
    }

    @Test
    void shouldSampleWhatACollectionLeaves() {
        System.gc();

        Sample sample = GcOverheadLimit.sampleThisJvm();

        assertThat(sample.gcMillis()).isPositive();
        assertThat(sample.heapShare()).isStrictlyBetween(0.0, 1.0);
    }
}
