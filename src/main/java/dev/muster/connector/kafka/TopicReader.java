package dev.muster.connector.kafka;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TopicDescription;
import org.jspecify.annotations.Nullable;

/**
 * The connector's reader, started anew whenever the topic has been created anew.
 *
 * <p>A split is read only once a lookup has shown that its partition exists and that its offset belongs to this very
 * topic. The enumerator assigns each partition once, so the split of one that is gone is kept in case it comes back.
 */
final class TopicReader implements SourceReader<KafkaMessage, KafkaPartitionSplit> {
    private static final long LOOKUP_INTERVAL_MILLIS = 1000;

    private final Callable<SourceReader<KafkaMessage, KafkaPartitionSplit>> readers;
    private final String topic;
    private final Admin admin;
    private final ScheduledExecutorService lookupThread;
    private final List<KafkaPartitionSplit> unread = new ArrayList<>();

    private SourceReader<KafkaMessage, KafkaPartitionSplit> reader;
    private CompletableFuture<TopicDescription> lookup = new CompletableFuture<>();
    /** The topic that the offsets belong to; null until that is known. */
    private @Nullable String topicId;
    /** The last lookup's result. */
    private @Nullable TopicDescription known;

    TopicReader(Callable<SourceReader<KafkaMessage, KafkaPartitionSplit>> readers, Brokers brokers, String topic)
            throws Exception {
        this.readers = readers;
        this.topic = topic;
        this.reader = readers.call();
        this.admin = Admin.create(TopicSource.assignedConsumerProperties(brokers));
        this.lookupThread = Executors.newSingleThreadScheduledExecutor(new ExecutorThreadFactory("topic-id-" + topic));
    }

    @Override
    public void start() {
        reader.start();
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
        unread.addAll(splits);
        splits.stream().map(IdentifiedSplit::topicIdOf).filter(Objects::nonNull).forEach(id -> topicId = id);
        if (known != null) {
            readExisting(known);
        }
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
            unread.addAll(reader.snapshotState(0));
            unread.replaceAll(
                    split -> new KafkaPartitionSplit(split.getTopicPartition(), KafkaPartitionSplit.EARLIEST_OFFSET));
            reader.close();
            reader = readers.call();
            reader.start();
        }
        topicId = id;
        output.collect(KafkaMessage.announcing(id));
        known = found;
        readExisting(found);
    }

    private void readExisting(TopicDescription found) {
        List<KafkaPartitionSplit> existing = unread.stream()
                .filter(split -> split.getPartition() < found.partitions().size())
                .toList();
        if (!existing.isEmpty()) {
            unread.removeAll(existing);
            reader.addSplits(existing);
        }
    }

    @Override
    public CompletableFuture<Void> isAvailable() {
        return CompletableFuture.anyOf(reader.isAvailable(), lookup).thenRun(() -> {});
    }

    @Override
    public List<KafkaPartitionSplit> snapshotState(long checkpoint) {
        String id = topicId;
        return Stream.concat(reader.snapshotState(checkpoint).stream(), unread.stream())
                .map(split -> id == null ? split : new IdentifiedSplit(split, id))
                .toList();
    }

    @Override
    public void notifyCheckpointComplete(long checkpoint) throws Exception {
        reader.notifyCheckpointComplete(checkpoint);
    }

    @Override
    public void notifyNoMoreSplits() {
        reader.notifyNoMoreSplits();
    }

    @Override
    public void close() throws Exception {
        lookupThread.shutdownNow();
        admin.close(Duration.ZERO);
        reader.close();
    }
}
