package dev.muster.rules;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.state.Due;
import dev.muster.testing.MemoryStore;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Random;
import org.junit.jupiter.api.Test;

class AgendaTest {
    @Test
    void shouldGiveWhatIsDueInOrderHoweverItWasAdded() {
        Random random = new Random(1);
        Agenda agenda = new Agenda(new MemoryStore());
        Queue<Long> expected = new PriorityQueue<>();
        for (int i = 0; i < 5000; i++) {
            long time = random.nextInt(1000);
            if (random.nextBoolean()) {
                agenda.add(time, Due.Kind.TASK, "t");
                expected.add(time);
            } else {
                Due due = agenda.poll(time);
                assertThat(due == null ? null : (Long) due.time())
                        .isEqualTo(!expected.isEmpty() && expected.peek() <= time ? expected.poll() : null);
            }
            assertThat(agenda.next()).isEqualTo(requireNonNullElse(expected.peek(), Moment.NEVER));
        }
    }
}
