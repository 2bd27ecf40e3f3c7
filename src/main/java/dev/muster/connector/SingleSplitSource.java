package dev.muster.connector;

import java.util.List;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.jspecify.annotations.Nullable;

/** A source that must be read in order, and so has one split and one reader. The split is the position, stored as JSON. */
public interface SingleSplitSource<T, S extends SourceSplit> extends Source<T, S, Boolean> {
    /** The position of a start without state. */
    S initialSplit();

    /** Unbounded even if the input ends: Flink's batch mode would sort it by key, and so lose its order. */
    @Override
    default Boundedness getBoundedness() {
        return Boundedness.CONTINUOUS_UNBOUNDED;
    }

    @Override
    default SplitEnumerator<S, Boolean> createEnumerator(SplitEnumeratorContext<S> context) {
        return restoreEnumerator(context, false);
    }

    @Override
    default SplitEnumerator<S, Boolean> restoreEnumerator(SplitEnumeratorContext<S> context, Boolean assigned) {
        return new Enumerator<>(context, assigned ? null : initialSplit());
    }

    @Override
    default SimpleVersionedSerializer<Boolean> getEnumeratorCheckpointSerializer() {
        return new JsonSerializer<>(Boolean.class);
    }

    /** Assigns the split to the reader. Its checkpointed state is whether it has done so. */
    final class Enumerator<S extends SourceSplit> implements SplitEnumerator<S, Boolean> {
        private final SplitEnumeratorContext<S> context;
        private @Nullable S unassigned;

        private Enumerator(SplitEnumeratorContext<S> context, @Nullable S unassigned) {
            this.context = context;
            this.unassigned = unassigned;
        }

        @Override
        public void start() {}

        @Override
        public void addReader(int subtask) {
            if (unassigned != null) {
                context.assignSplit(unassigned, subtask);
                unassigned = null;
            }
        }

        @Override
        public void handleSplitRequest(int subtask, @Nullable String host) {}

        @Override
        public void addSplitsBack(List<S> splits, int subtask) {
            splits.forEach(split -> unassigned = split);
        }

        @Override
        public Boolean snapshotState(long checkpoint) {
            return unassigned == null;
        }

        @Override
        public void close() {}
    }
}
