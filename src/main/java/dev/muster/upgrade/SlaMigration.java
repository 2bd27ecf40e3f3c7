package dev.muster.upgrade;

import dev.muster.rules.Store;
import dev.muster.rules.sla.SlaLogic;
import dev.muster.runtime.MiniBatchOperator.LogicFactory;
import dev.muster.runtime.StageMigration;
import dev.muster.state.sla.SlaEvent;
import dev.muster.state.sla.SlaTally;
import org.apache.flink.api.common.state.KeyedStateStore;
import org.apache.flink.runtime.state.KeyedStateBackend;

/**
 * Migrates {@code sla}. Release 0.2.0 did not sum up downtime, so the open day starts from the same estimate that the
 * readers make for the days before it.
 */
public final class SlaMigration implements StageMigration<SlaEvent> {
    private static final long serialVersionUID = 1L;
    private static final String FORMER = "sla-tallies";

    @Override
    public LogicFactory<SlaEvent> restore(
            KeyedStateBackend<String> backend, KeyedStateStore store, LogicFactory<SlaEvent> logic) {
        FormerState former = new FormerState(backend, store);
        // The sources' waiting reports are dropped, since each source reports again before its clock moves.
        EventMigration.move(
                former, SlaEvent.class, EventMigration.keeping(SlaEvent.class, event -> event.job() != null));
        for (String shard : former.keysIn(FORMER)) {
            backend.setCurrentKey(shard);
            former.edit(state -> {
                Store.Table<String, SlaTally> from = state.table(FORMER, String.class, SlaTally.class);
                Store.Table<String, SlaTally> to = state.table(SlaLogic.TALLIES, String.class, SlaTally.class);
                from.all().forEach((group, tally) -> {
                    tally.downMillis = Math.max(tally.overBudgetMillis, tally.outageMillis);
                    to.set(group, tally);
                });
                from.clear();
            });
        }
        return logic;
    }
}
