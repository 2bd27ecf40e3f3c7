package dev.muster.upgrade;

import static java.util.Objects.requireNonNullElse;

import dev.muster.rules.Store;
import dev.muster.runtime.CachedStore;
import dev.muster.runtime.MiniBatchOperator.LogicFactory;
import dev.muster.runtime.StageMigration;
import dev.muster.serial.RawValue;
import dev.muster.state.cluster.Node;
import dev.muster.state.coverage.CoverageEvent;
import dev.muster.state.node.NodeEvent;
import dev.muster.state.node.NodeTally;
import org.apache.flink.api.common.state.KeyedStateStore;
import org.apache.flink.runtime.state.KeyedStateBackend;

/** Migrates {@code by-node}. Release 0.1.0 kept no time of a node's first report, and gave {@code coverage} no devices. */
public final class NodeMigration implements StageMigration<NodeEvent> {
    private static final long serialVersionUID = 1L;

    @Override
    public LogicFactory<NodeEvent> restore(
            KeyedStateBackend<String> backend, KeyedStateStore store, LogicFactory<NodeEvent> logic) {
        FormerState former = new FormerState(backend, store);
        EventMigration.move(former, NodeEvent.class, RawValue.reader(NodeEvent.class)::apply);
        return (state, policy) -> {
            Store stored = new CachedStore(former.states());
            NodeTally tally = tally(stored).get();
            Node node = tally == null || tally.firstReported != null
                    ? null
                    : stored.cell("node", Node.class).get();
            if (tally == null || node == null || node.deleted()) {
                return logic.create(state, policy);
            }
            // Time 0 means that the node did not join after any sysbatch job's launch.
            tally.firstReported = 0L;
            former.edit(edited -> tally(edited).set(tally));
            Node joined =
                    node.edit().joined(requireNonNullElse(node.joined(), 0L)).build();
            return new MigratingLogic<>(
                    logic.create(state, policy), context -> context.send(CoverageEvent.ofNode(context.now(), joined)));
        };
    }

    private static Store.Cell<NodeTally> tally(Store store) {
        return store.cell("tally", NodeTally.class);
    }
}
