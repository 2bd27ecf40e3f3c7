package dev.muster.connector.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.muster.config.Settings;
import dev.muster.input.update.Update;
import dev.muster.kafka.Brokers;
import dev.muster.serial.StateFallback;
import dev.muster.testing.Child;
import dev.muster.testing.KafkaBroker;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.flink.streaming.util.OneInputStreamOperatorTestHarness;
import org.junit.jupiter.api.Test;

class TopicOperatorIT {
    /** Flink stops the timers of a cancelled task before it closes its operators, and a lookup can end in between. */
    @Test
    void shouldNotEndTheProcessWhenALookupOutlivesItsTask() throws Exception {
        try (KafkaBroker broker = KafkaBroker.start()) {
            broker.createTopic("cancelled", 1);
            broker.stop();
            Settings settings = Settings.read(null, Map.of("input", broker.url("cancelled"), "output", "unused"));
            TopicOperator operator = new TopicOperator(
                    null,
                    new Alignment(event -> {}, null),
                    new Brokers(broker.servers(), settings.kafka()),
                    "cancelled",
                    1,
                    "muster",
                    StateFallback.none());
            try (OneInputStreamOperatorTestHarness<KafkaMessage, Update> task =
                    new OneInputStreamOperatorTestHarness<>(operator)) {
                task.open();
                Thread lookups = Thread.getAllStackTraces().keySet().stream()
                        .filter(thread -> thread.getName().startsWith("end-offsets-cancelled"))
                        .findFirst()
                        .orElseThrow();
                // In place of Flink's handler, which exits.
                List<Throwable> uncaught = new CopyOnWriteArrayList<>();
                lookups.setUncaughtExceptionHandler((thread, failure) -> uncaught.add(failure));

                task.getProcessingTimeService().shutdownService();
                broker.resume();

                await().atMost(Child.PATIENCE).until(() -> !lookups.isAlive() || waitsForWork(lookups));
                assertThat(uncaught).isEmpty();
            }
        }
    }

    private static boolean waitsForWork(Thread pooled) {
        return Arrays.stream(pooled.getStackTrace())
                .anyMatch(frame -> frame.getMethodName().equals("getTask"));
    }
}
