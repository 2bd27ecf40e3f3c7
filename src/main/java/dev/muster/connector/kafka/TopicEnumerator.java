package dev.muster.connector.kafka;

import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.jspecify.annotations.Nullable;

/**
 * Assigns each restored split to the reader whose {@link PartitionAssignment} has its partition. Readers discover new partitions
 * themselves.
 *
 * <p>It has no state. All readers start and fail together, and Flink takes no checkpoint before all have registered.
 */
record TopicEnumerator(SplitEnumeratorContext<KafkaPartitionSplit> context)
        implements SplitEnumerator<KafkaPartitionSplit, Boolean> {
    @Override
    public void addReader(int registered) {
        int readers = context.currentParallelism();
        if (context.registeredReaders().size() < readers) {
            return;
        }
        List<KafkaPartitionSplit> restored = new ArrayList<>();
        context.registeredReaders()
                .values()
                .forEach(reader -> restored.addAll(reader.getReportedSplitsOnRegistration()));
        for (int reader = 0; reader < readers; reader++) {
            PartitionAssignment assignment = new PartitionAssignment(reader, readers);
            for (KafkaPartitionSplit split : restored) {
                if (assignment.has(split.getPartition())) {
                    context.assignSplit(split, reader);
                }
            }
            context.signalNoMoreSplits(reader);
        }
    }

    /** Nothing to do: the restarted readers report their splits again when they register. */
    @Override
    public void addSplitsBack(List<KafkaPartitionSplit> splits, int reader) {}

    @Override
    public void handleSplitRequest(int reader, @Nullable String host) {}

    @Override
    public Boolean snapshotState(long checkpoint) {
        return true;
    }

    @Override
    public void start() {}

    @Override
    public void close() {}

    /** Stores nothing, and ignores the partition list that release 0.1.0 stored: the readers' state has the same. */
    static final class NoState implements SimpleVersionedSerializer<Boolean> {
        /** Far above the version numbers of the connector's own enumerator state. */
        private static final int VERSION = 1000;

        @Override
        public int getVersion() {
            return VERSION;
        }

        @Override
        public byte[] serialize(Boolean nothing) {
            return new byte[0];
        }

        @Override
        public Boolean deserialize(int version, byte[] bytes) {
            return true;
        }
    }
}
