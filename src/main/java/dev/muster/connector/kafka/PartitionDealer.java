package dev.muster.connector.kafka;

import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.jspecify.annotations.Nullable;

/**
 * Deals the restored offsets out again, each to the reader whose {@link Share} has its partition. Readers find new
 * partitions themselves.
 *
 * <p>It has no state. All readers start and fail together, and Flink takes no checkpoint before all have registered.
 */
final class PartitionDealer implements SplitEnumerator<KafkaPartitionSplit, Boolean> {
    private final SplitEnumeratorContext<KafkaPartitionSplit> context;

    PartitionDealer(SplitEnumeratorContext<KafkaPartitionSplit> context) {
        this.context = context;
    }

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
            Share share = new Share(reader, readers);
            for (KafkaPartitionSplit split : restored) {
                if (share.has(split.getPartition())) {
                    context.assignSplit(split, reader);
                }
            }
            context.signalNoMoreSplits(reader);
        }
    }

    /** The restarted readers report these again. */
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

    /** Also reads the first release's state, a list of partitions, which the readers' own state makes needless. */
    static final class NoState implements SimpleVersionedSerializer<Boolean> {
        /** Far above the connector's versions. */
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
