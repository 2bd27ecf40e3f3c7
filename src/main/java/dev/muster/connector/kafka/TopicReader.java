package dev.muster.connector.kafka;

import static java.util.Objects.requireNonNullElse;

import dev.muster.kafka.Brokers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Wraps the connector's reader, and replaces it when the topic has been deleted and recreated.
 *
 * <p>A split is read only once a lookup has shown that its partition exists and that its topic id is the current one. A
 * partition of its {@link PartitionAssignment} that has no restored offset is read from the earliest.
 */
final class TopicReader implements SourceReader<KafkaMessage, KafkaPartitionSplit> {
    private static final long LOOKUP_INTERVAL_MILLIS = 1000;

    /** Pauses these partitions, and resumes all others. */
    record PauseOnly(Set<Integer> partitions) implements SourceEvent {}

    private final Callable<SourceReader<KafkaMessage, KafkaPartitionSplit>> readers;
    private final String topic;
    private final PartitionAssignment assignment;
    private final Admin admin;
    private final ScheduledExecutorService lookupThread;

    /** The restored offsets that are not in use yet, by partition. */
    private final Map<Integer, KafkaPartitionSplit> restored = new HashMap<>();

    private final Set<Integer> reading = new HashSet<>();

    private SourceReader<KafkaMessage, KafkaPartitionSplit> reader;
    private CompletableFuture<TopicDescription> lookup = new CompletableFuture<>();
    /** The topic that is being read; null before the first lookup. */
    private @Nullable String topicId;

    TopicReader(
            Callable<SourceReader<KafkaMessage, KafkaPartitionSplit>> readers,
            Brokers brokers,
            String topic,
            PartitionAssignment assignment)
            throws Exception {
        this.readers = readers;
        this.topic = topic;
        this.assignment = assignment;
        this.reader = readers.call();
        this.admin = Admin.create(brokers.assignedConsumerProperties());
        this.lookupThread = Executors.newSingleThreadScheduledExecutor(new ExecutorThreadFactory("topic-id-" + topic));
    }

    @Override
    public void start() {
        reader.start();
    }

    /** Starts the lookups. All restored splits have arrived, so any other partition is new. */
    @Override
    public void notifyNoMoreSplits() {
        lookUp(lookup, 0);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The result goes to the argument.
    private void lookUp(CompletableFuture<TopicDescription> result, long delayMillis) {
        lookupThread.schedule(
                () -> {
                    try {
                        result.complete(EndOffsetPoller.describe(admin, topic));
                    } catch (ExecutionException e) {
                        // EndOffsetPoller meets the same failure and reports it.
                        lookUp(result, LOOKUP_INTERVAL_MILLIS);
                    } catch (InterruptedException e) {
                        Thread.currentThread().interrupt();
                    }
                },
                delayMillis,
                TimeUnit.MILLISECONDS);
    }

    @Override
    public void addSplits(List<KafkaPartitionSplit> splits) {
        splits.forEach(split -> restored.put(split.getPartition(), split));
    }

    @Override
    public InputStatus pollNext(ReaderOutput<KafkaMessage> output) throws Exception {
        if (lookup.isDone()) {
            follow(lookup.get(), output);
            lookup = new CompletableFuture<>();
            lookUp(lookup, LOOKUP_INTERVAL_MILLIS);
        }
        return reader.pollNext(output);
    }

    private void follow(TopicDescription found, ReaderOutput<KafkaMessage> output) throws Exception {
        String id = found.topicId().toString();
        if (topicId != null && !topicId.equals(id)) {
            reading.clear();
            reader.close();
            reader = readers.call();
            reader.start();
        }
        topicId = id;
        output.collect(KafkaMessage.announcing(id));
        restored.values().removeIf(split -> !id.equals(requireNonNullElse(IdentifiedSplit.topicIdOf(split), id)));
        List<KafkaPartitionSplit> added = new ArrayList<>();
        for (int partition = 0; partition < found.partitions().size(); partition++) {
            if (assignment.has(partition) && reading.add(partition)) {
                added.add(requireNonNullElse(
                        restored.remove(partition),
                        new KafkaPartitionSplit(
                                new TopicPartition(topic, partition), KafkaPartitionSplit.EARLIEST_OFFSET)));
            }
        }
        // What is left are offsets without a topic id, in partitions that this topic does not have.
        restored.clear();
        if (!added.isEmpty()) {
            reader.addSplits(added);
        }
    }

    @Override
    public void handleSourceEvents(SourceEvent event) {
        Set<Integer> paused = ((PauseOnly) event).partitions();
        Map<Boolean, List<String>> splits = reading.stream()
                .collect(Collectors.partitioningBy(
                        paused::contains,
                        Collectors.mapping(
                                partition -> KafkaPartitionSplit.toSplitId(new TopicPartition(topic, partition)),
                                Collectors.toList())));
        reader.pauseOrResumeSplits(splits.get(true), splits.get(false));
    }

    @Override
    public CompletableFuture<Void> isAvailable() {
        return CompletableFuture.anyOf(reader.isAvailable(), lookup).thenRun(() -> {});
    }

    @Override
    public List<KafkaPartitionSplit> snapshotState(long checkpoint) {
        String id = topicId;
        return id == null
                ? List.copyOf(restored.values())
                : reader.snapshotState(checkpoint).stream()
                        .<KafkaPartitionSplit>map(split -> new IdentifiedSplit(split, id))
                        .toList();
    }

    @Override
    public void notifyCheckpointComplete(long checkpoint) throws Exception {
        reader.notifyCheckpointComplete(checkpoint);
    }

    @Override
    public void close() throws Exception {
        lookupThread.shutdownNow();
        admin.close(Duration.ZERO);
        reader.close();
    }
}
