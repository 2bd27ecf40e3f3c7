package dev.muster.rules;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.state.Due;
import dev.muster.testing.MemoryStore;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Random;
import org.junit.jupiter.api.Test;

class DeadlineQueueTest {
    @Test
    void shouldGiveWhatIsDueInOrderHoweverItWasAdded() {
        Random random = new Random(1);
        DeadlineQueue deadlines = new DeadlineQueue(new MemoryStore());
        Queue<Long> expected = new PriorityQueue<>();
        for (int i = 0; i < 5000; i++) {
            long time = random.nextInt(1000);
            if (random.nextBoolean()) {
                deadlines.add(time, Due.Kind.TASK, "t");
                expected.add(time);
            } else {
                Due due = deadlines.poll(time);
                assertThat(due == null ? null : (Long) due.time())
                        .isEqualTo(!expected.isEmpty() && expected.peek() <= time ? expected.poll() : null);
            }
            assertThat(deadlines.next()).isEqualTo(requireNonNullElse(expected.peek(), RuleContext.NEVER));
        }
    }
}
