package dev.muster.connector.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ReadAheadTest {
    private static final int SIZE = 100_000;

    /** Partitions of very different density, with equal times and long pauses, and answers that come seldom. */
    @Test
    void shouldBoundWhatIsAheadAndNeverLeaveTheSlowestPaused() {
        for (int seed = 0; seed < 20; seed++) {
            Random random = new Random(seed);
            ReadAhead readAhead = new ReadAhead();
            long[] clocks = new long[2 + random.nextInt(8)];
            IntStream.range(0, clocks.length).forEach(id -> readAhead.add(id, 0, 0));
            List<Long> ahead = new ArrayList<>();
            long released = 0;
            for (int step = 0; step < 5_000; step++) {
                int id = random.nextInt(clocks.length);
                if (!readAhead.toPause().contains(id)) {
                    clocks[id] += random.nextInt(500) == 0 ? 100_000 : random.nextInt(2 + 50 * id);
                    readAhead.add(id, clocks[id], SIZE);
                    if (clocks[id] > released) {
                        ahead.add(clocks[id]);
                    }
                }
                if (random.nextInt(300) == 0) {
                    long slowest = Arrays.stream(clocks).min().orElseThrow();
                    readAhead.advance(slowest - 1);
                    ahead.removeIf(clock -> clock <= slowest);
                    released = slowest;
                    assertThat(readAhead.toPause()).as("seed %d", seed).allMatch(paused -> clocks[paused] > slowest);
                }
                assertThat((long) ahead.size() * SIZE)
                        .as("seed %d", seed)
                        .isLessThan(2 * ReadAhead.BUDGET_BYTES + (long) clocks.length * SIZE);
            }
        }
    }
}
