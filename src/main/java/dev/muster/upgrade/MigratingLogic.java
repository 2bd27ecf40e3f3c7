package dev.muster.upgrade;

import dev.muster.rules.KeyedLogic;
import dev.muster.rules.RuleContext;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A restored key's logic, with a migration that needs the present clock time or sends events. A restore has neither a
 * watermark nor an output yet, so that migration runs before the key's first {@link #refresh}, which precedes any event.
 */
class MigratingLogic<E> implements KeyedLogic<E> {
    private final KeyedLogic<E> logic;
    private @Nullable Consumer<RuleContext> migration;

    MigratingLogic(KeyedLogic<E> logic, Consumer<RuleContext> migration) {
        this.logic = logic;
        this.migration = migration;
    }

    final boolean pending() {
        return migration != null;
    }

    private void migrate(RuleContext context) {
        if (migration != null) {
            migration.accept(context);
            migration = null;
        }
    }

    @Override
    public void apply(E event, RuleContext context) {
        logic.apply(event, context);
    }

    @Override
    public boolean advancesClock(E event) {
        return logic.advancesClock(event);
    }

    @Override
    public void settle(RuleContext context) {
        // A deadline that has passed is settled before the refresh.
        migrate(context);
        logic.settle(context);
    }

    @Override
    public void refresh(RuleContext context) {
        migrate(context);
        logic.refresh(context);
    }

    @Override
    public void writeRows(RuleContext context) {
        logic.writeRows(context);
    }

    @Override
    public boolean archive(RuleContext context) {
        return !pending() && logic.archive(context);
    }

    @Override
    public long due() {
        return logic.due();
    }

    @Override
    public boolean mayHaveFindings() {
        return pending() || logic.mayHaveFindings();
    }

    @Override
    public boolean isEmpty() {
        return !pending() && logic.isEmpty();
    }
}
