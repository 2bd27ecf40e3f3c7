package dev.muster.log.sink.kafka;

import dev.muster.log.SerializedRecord;
import dev.muster.log.sink.kafka.Finding.RowKey;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import org.apache.flink.util.ExecutorUtils;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/**
 * Follows the output topics on a thread of its own, and looks up each of a writer's keys that someone else writes.
 *
 * <p>Within a partition the writer's own messages have a rising {@code seq}, between its first and its last. So one
 * number for each partition tells them from all others, and no row has to be remembered.
 */
final class TopicAudit implements AutoCloseable {
    /** Suspects are collected for this long, so that a burst of them costs one scan. */
    private static final Duration ROUND = Duration.ofSeconds(5);

    private final TopicScanner topics;
    private final Predicate<String> wanted;
    private final LongSupplier lastSeq;
    private final long seqAtStart;
    private final Map<TopicPartition, Long> lastRead = new HashMap<>();
    private final Set<RowKey> suspects = ConcurrentHashMap.newKeySet();
    private final ExecutorService thread = Executors.newSingleThreadExecutor(new ExecutorThreadFactory("output-audit"));

    /** Create it before the writer's first record. */
    TopicAudit(TopicScanner topics, Predicate<String> wanted, LongSupplier lastSeq) {
        this.topics = topics;
        this.wanted = wanted;
        this.lastSeq = lastSeq;
        this.seqAtStart = lastSeq.getAsLong();
    }

    /** Both are called on the audit's thread. A failure ends the audit. */
    void start(Consumer<Collection<Finding>> onFindings, Consumer<RuntimeException> onFailure) {
        thread.execute(() -> {
            try {
                follow(onFindings);
            } catch (RuntimeException e) {
                if (!thread.isShutdown()) {
                    onFailure.accept(e);
                }
            }
        });
    }

    /** Has a key looked up at the end of a round. Any thread may call it. */
    void suspect(RowKey key) {
        suspects.add(key);
    }

    private void follow(Consumer<Collection<Finding>> onFindings) {
        try (var tail = topics.tail()) {
            while (!thread.isShutdown()) {
                long started = System.nanoTime();
                while (System.nanoTime() - started < ROUND.toNanos()) {
                    tail.poll(ROUND.dividedBy(10)).forEach(this::check);
                }
                Set<RowKey> keys = Set.copyOf(suspects);
                if (!keys.isEmpty()) {
                    suspects.removeAll(keys);
                    onFindings.accept(topics.find(keys));
                }
            }
        }
    }

    private void check(ConsumerRecord<String, byte[]> message) {
        SerializedRecord record = topics.record(message);
        if (record == null || !wanted.test(record.key())) {
            return;
        }
        TopicPartition partition = new TopicPartition(message.topic(), message.partition());
        if (record.seq() > lastRead.getOrDefault(partition, seqAtStart) && record.seq() <= lastSeq.getAsLong()) {
            lastRead.put(partition, record.seq());
        } else {
            suspect(RowKey.of(record));
        }
    }

    @Override
    public void close() {
        thread.shutdownNow();
        // The thread must end before Flink closes the job's class loader.
        ExecutorUtils.gracefulShutdown(2, TimeUnit.SECONDS, thread);
    }
}
