package dev.muster.bench;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** Follows a job's output topics on a thread of its own, as a user's consumer would. */
final class Listener implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final FutureTask<Void> task;
    private volatile boolean closed;

    Listener(String servers, List<String> topics, Arrivals arrivals) {
        task = new FutureTask<>(() -> {
            listen(servers, topics, arrivals);
            return null;
        });
        new Thread(task, "listener").start();
    }

    private void listen(String servers, List<String> topics, Arrivals arrivals) throws IOException {
        Map<String, Object> properties = Map.of("bootstrap.servers", servers, "auto.offset.reset", "earliest");
        try (var consumer = new KafkaConsumer<>(properties, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
            consumer.assign(topics.stream()
                    .flatMap(topic -> consumer.partitionsFor(topic).stream())
                    .map(info -> new TopicPartition(info.topic(), info.partition()))
                    .toList());
            while (!closed) {
                var messages = consumer.poll(Duration.ofMillis(100));
                long now = System.nanoTime();
                for (ConsumerRecord<byte[], byte[]> message : messages) {
                    if (message.value() != null) {
                        arrivals.see(JSON.readTree(message.value()), now);
                    }
                }
            }
        }
    }

    boolean alive() {
        return !task.isDone();
    }

    /** Throws what stopped the thread, if anything did. */
    @Override
    public void close() throws ExecutionException, InterruptedException {
        closed = true;
        task.get();
    }
}
