package dev.muster.upgrade;

import dev.muster.log.row.StreamName;
import dev.muster.rules.Store;
import dev.muster.runtime.CachedStore;
import dev.muster.runtime.MiniBatchOperator.LogicFactory;
import dev.muster.runtime.StageMigration;
import dev.muster.serial.RawValue;
import dev.muster.state.cluster.Node;
import dev.muster.state.node.NodeEvent;
import dev.muster.state.node.NodeTally;
import java.util.List;
import org.apache.flink.api.common.state.KeyedStateStore;
import org.apache.flink.runtime.state.KeyedStateBackend;

/**
 * Migrates {@code by-node}. Release 0.1.0 kept no time of a node's first report, and 0.2.0 wrote {@code node-specs} here.
 * Neither stored a standing, so {@code by-node} sends {@code coverage} each node again at its first judgement.
 */
public final class NodeMigration implements StageMigration<NodeEvent> {
    private static final long serialVersionUID = 1L;

    @Override
    public LogicFactory<NodeEvent> restore(
            KeyedStateBackend<String> backend, KeyedStateStore store, LogicFactory<NodeEvent> logic) {
        FormerState former = new FormerState(backend, store);
        EventMigration.move(former, NodeEvent.class, RawValue.reader(NodeEvent.class)::apply);
        return (state, policy) -> {
            NodeTally tally = tally(new CachedStore(former.states())).get();
            if (tally == null || tally.standing != null || !isReported(former)) {
                return logic.create(state, policy);
            }
            if (tally.firstReported == null) {
                // Time 0 means that the node did not join after any sysbatch job's launch.
                tally.firstReported = 0L;
                former.edit(edited -> tally(edited).set(tally));
            }
            return new MigratingLogic<>(
                    logic.create(state, policy),
                    context -> context.giveUpRow(StreamName.NODE_SPECS, List.of(tally.id)));
        };
    }

    private static boolean isReported(FormerState former) {
        Node node = new CachedStore(former.states()).cell("node", Node.class).get();
        return node != null && !node.deleted();
    }

    private static Store.Cell<NodeTally> tally(Store store) {
        return store.cell("tally", NodeTally.class);
    }
}
