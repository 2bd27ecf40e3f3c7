package dev.muster.connector.nomad;

import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.jspecify.annotations.Nullable;

/** Gives the one split to the one reader. */
final class NomadEnumerator implements SplitEnumerator<NomadSplit, NomadEnumerator.Unassigned> {
    private final SplitEnumeratorContext<NomadSplit> context;
    private final List<NomadSplit> unassigned;

    /** The enumerator's checkpoint. It is empty once the reader's checkpoint has the split. */
    record Unassigned(List<NomadSplit> splits) {}

    NomadEnumerator(SplitEnumeratorContext<NomadSplit> context, List<NomadSplit> unassigned) {
        this.context = context;
        this.unassigned = new ArrayList<>(unassigned);
    }

    @Override
    public void start() {}

    @Override
    public void addReader(int subtask) {
        unassigned.forEach(split -> context.assignSplit(split, subtask));
        unassigned.clear();
    }

    @Override
    public void handleSplitRequest(int subtask, @Nullable String host) {}

    @Override
    public void addSplitsBack(List<NomadSplit> splits, int subtask) {
        unassigned.addAll(splits);
    }

    @Override
    public Unassigned snapshotState(long checkpointId) {
        return new Unassigned(List.copyOf(unassigned));
    }

    @Override
    public void close() {}
}
