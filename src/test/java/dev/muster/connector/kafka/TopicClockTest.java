package dev.muster.connector.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.state.source.KafkaPartitionProgress;
import dev.muster.state.source.KafkaProgress;
import dev.muster.state.source.KafkaProgressBuilder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class TopicClockTest {
    private static final long NOW = 1_000_000;

    private final TopicClock clock = new TopicClock(new PartitionAssignment(0, 1));

    /** A survey that finds these ends and nothing to skip. */
    private static EndOffsets ends(TopicClock clock, long time, long... ends) {
        Map<Integer, EndOffsets.OffsetRange> ranges = new HashMap<>();
        for (int partition = 0; partition < ends.length; partition++) {
            long position = clock.positions().getOrDefault(partition, 0L);
            ranges.put(partition, new EndOffsets.OffsetRange(position, position, ends[partition]));
        }
        return new EndOffsets(time, "id", ranges);
    }

    private long watermark() {
        clock.advance();
        return clock.watermark();
    }

    @Test
    void shouldNeverFallNorPassTheWallClock() {
        assertThat(clock.read(0, 0, 500L, NOW)).isEqualTo(500);
        assertThat(clock.read(0, 1, 400L, NOW)).isEqualTo(500);
        assertThat(clock.read(0, 2, null, NOW)).isEqualTo(500);
        assertThat(clock.read(1, 0, 300L, NOW)).isEqualTo(300);
        assertThat(clock.read(0, 3, NOW + 60_000, NOW)).isEqualTo(NOW);
    }

    @Test
    void shouldCountALateMessageFromItsWritingOnlyOnceItsPartitionIsLive() {
        long step = TopicClock.step(NOW);
        clock.arrive(0, step);
        assertThat(clock.read(0, 0, 500L, NOW)).isEqualTo(500);

        clock.apply(ends(clock, step, 1));
        clock.advance();
        clock.arrive(0, step + 450);
        assertThat(clock.read(0, 1, 600L, step + 460)).isEqualTo(step + 400);
    }

    @Test
    void shouldStayLiveThroughRestartsThatReadNothingAndThroughANewTopic() {
        clock.follow("id");
        clock.apply(ends(clock, NOW, 0));
        clock.advance();
        TopicClock restarted = restored(restored(clock.progress()).progress());
        restarted.follow("new");
        restarted = restored(restarted.progress());

        assertThat(timeOfALateMessage(restarted)).isEqualTo(NOW + 90_000);
    }

    @Test
    void shouldKeepABacklogsOwnTimesThroughARestartAlthoughAnotherSubtaskWasAtItsEnd() {
        TopicClock atItsEnd = new TopicClock(new PartitionAssignment(1, 2));
        atItsEnd.apply(new EndOffsets(NOW, "id", Map.of(1, new EndOffsets.OffsetRange(0, 0, 0))));
        atItsEnd.advance();
        assertThat(timeOfALateMessage(restored(clock.progress(), atItsEnd.progress())))
                .isEqualTo(NOW - 90_000);

        clock.apply(ends(clock, NOW, 5));
        clock.read(0, 0, 500L, NOW);
        clock.advance();
        assertThat(timeOfALateMessage(restored(clock.progress(), atItsEnd.progress())))
                .isEqualTo(NOW - 90_000);
    }

    @Test
    void shouldTellFromTheStateOfRelease020ThatItWasLive() {
        KafkaProgress withoutFlag = KafkaProgressBuilder.builder()
                .partitions(List.of(new KafkaPartitionProgress(1, 0, NOW, 0, NOW)))
                .watermark(NOW - 1)
                .build();

        assertThat(timeOfALateMessage(restored(withoutFlag))).isEqualTo(NOW + 90_000);
    }

    /** It is written to partition 0, 90 seconds from now, by a sender that is 3 minutes behind. */
    private static long timeOfALateMessage(TopicClock clock) {
        clock.arrive(0, NOW + 90_000);
        return clock.read(0, 1, NOW - 90_000, NOW + 91_000);
    }

    private static TopicClock restored(KafkaProgress... all) {
        TopicClock clock = new TopicClock(new PartitionAssignment(0, 1));
        clock.restore(List.of(all));
        return clock;
    }

    @Test
    void shouldResumeThePartitionsThatWereLiveAtOneTime() {
        List<KafkaPartitionProgress> stored = List.of(
                new KafkaPartitionProgress(0, 0, NOW, 0, NOW),
                new KafkaPartitionProgress(1, 0, NOW - 200, 0, NOW - 200),
                new KafkaPartitionProgress(2, 0, NOW - 200, 0, 0));
        clock.restore(List.of(
                KafkaProgressBuilder.builder().partitions(stored).topicId("id").build()));

        assertThat(clock.snapshot()).extracting(KafkaPartitionProgress::clock).containsExactly(NOW, NOW, NOW - 200);
    }

    @Test
    void shouldHoldTheWatermarkUntilEveryPartitionIsKnownAndHeardFrom() {
        clock.read(0, 0, 500L, NOW);
        assertThat(watermark()).isEqualTo(TopicClock.NO_WATERMARK);
        clock.apply(ends(clock, NOW, 2, 2));
        assertThat(watermark()).isEqualTo(TopicClock.NO_WATERMARK);
        clock.read(1, 0, 300L, NOW);
        assertThat(watermark()).isEqualTo(299);
    }

    @Test
    void shouldReachASurveysTimeOnlyAfterTheMessagesBeforeItsEnd() {
        clock.apply(ends(clock, NOW, 2, 0));
        clock.read(0, 0, 500L, NOW);
        assertThat(watermark()).isEqualTo(499);
        assertThat(clock.confirmed()).isZero();

        assertThat(clock.read(0, 1, 600L, NOW)).isEqualTo(600);
        assertThat(watermark()).isEqualTo(NOW - 1);
        assertThat(clock.confirmed()).isEqualTo(NOW);
    }

    @Test
    void shouldConfirmABusyPartitionThatIsNeverAtItsNewestEnd() {
        clock.apply(ends(clock, NOW, 10));
        clock.apply(ends(clock, NOW + 200, 20));
        clock.apply(ends(clock, NOW + 400, 30));
        clock.read(0, 24, 0L, NOW + 400);
        clock.advance();
        assertThat(clock.confirmed()).isEqualTo(NOW + 200);
    }

    @Test
    void shouldSkipOffsetsThatHoldNoMessageWithoutSteppingBack() {
        clock.read(0, 4, 500L, NOW);
        clock.read(1, 9, 500L, NOW);
        clock.apply(new EndOffsets(
                NOW, "id", Map.of(0, new EndOffsets.OffsetRange(5, 7, 7), 1, new EndOffsets.OffsetRange(5, 7, 10))));
        assertThat(clock.positions()).isEqualTo(Map.of(0, 7L, 1, 10L));
        assertThat(watermark()).isEqualTo(NOW - 1);
    }

    @Test
    void shouldCountAGapAndFollowATopicThatWasCreatedAnew() {
        clock.read(0, 49, 500L, NOW);
        clock.apply(ends(clock, NOW, 100));
        clock.apply(new EndOffsets(NOW + 200, "id", Map.of(0, new EndOffsets.OffsetRange(50, 0, 1, NOW, false))));
        assertThat(clock.gaps()).isOne();
        assertThat(watermark()).isEqualTo(499);
        clock.read(0, 0, 600L, NOW);
        assertThat(watermark()).isEqualTo(NOW + 199);
    }

    @Test
    void shouldKeepEveryClockTimeAboveTheWatermarkThroughRestoresAndNewPartitions() {
        for (int seed = 0; seed < 50; seed++) {
            Random random = new Random(seed);
            TopicClock current = new TopicClock(new PartitionAssignment(0, 1));
            long[] written = new long[4];
            long[] read = new long[4];
            long[] last = new long[4];
            long watermark = TopicClock.NO_WATERMARK;
            for (int step = 0; step < 400; step++) {
                long now = NOW + step;
                int partitions = 1 + step / 100;
                int partition = random.nextInt(partitions);
                switch (random.nextInt(8)) {
                    case 0, 1 -> written[partition]++;
                    case 2 -> current.apply(ends(current, now, Arrays.copyOf(written, partitions)));
                    case 3 -> {
                        KafkaProgress stored = KafkaProgressBuilder.builder()
                                .partitions(current.snapshot())
                                .watermark(current.watermark())
                                .build();
                        current = new TopicClock(new PartitionAssignment(0, 1));
                        current.restore(List.of(stored));
                    }
                    default -> {
                        if (read[partition] < written[partition]) {
                            long time =
                                    current.read(partition, read[partition]++, now + random.nextInt(200) - 150, now);
                            assertThat(time)
                                    .as("seed %d", seed)
                                    .isGreaterThan(watermark)
                                    .isBetween(last[partition], now);
                            last[partition] = time;
                        }
                    }
                }
                current.advance();
                assertThat(current.watermark()).as("seed %d", seed).isBetween(watermark, now - 1);
                watermark = current.watermark();
            }
            assertThat(watermark).isGreaterThan(NOW);
        }
    }
}
