package dev.muster.connector;

import java.util.List;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.jspecify.annotations.Nullable;

/** Hands the only split of an ordered source to its only reader. Its state is whether it has done so. */
public final class OneSplit<S extends SourceSplit> implements SplitEnumerator<S, Boolean> {
    private final SplitEnumeratorContext<S> context;
    private @Nullable S unassigned;

    public OneSplit(SplitEnumeratorContext<S> context, boolean assigned, S initial) {
        this.context = context;
        this.unassigned = assigned ? null : initial;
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
