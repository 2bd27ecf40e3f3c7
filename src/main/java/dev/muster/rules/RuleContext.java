package dev.muster.rules;

import dev.muster.log.row.Row;
import dev.muster.log.row.StreamName;
import dev.muster.state.coverage.CoverageEvent;
import dev.muster.state.coverage.SystemJobEvent;
import dev.muster.state.node.NodeEvent;
import dev.muster.state.parent.ParentEvent;
import dev.muster.state.parent.ScheduleEvent;
import dev.muster.state.sla.SlaEvent;
import dev.muster.state.violation.Violation;
import java.util.List;

/** A clock time at which a stage's logic acts, and the way out for what that causes. */
public interface RuleContext {
    /** A time that never comes. */
    long NEVER = Long.MAX_VALUE;

    long now();

    /** States a row. Stating a current row again unchanged is harmless. */
    void put(Row row);

    /** States a row that removes itself at a clock time. */
    void putUntil(Row row, long expires);

    /** Removes a row, if there is one. */
    void remove(StreamName streamName, List<?> identity);

    /** The highest {@code seq} among this key's removals from a stream, for another stage that takes the rows over. */
    long lastRemoval(StreamName streamName);

    /** Numbers the rows that this key begins in a stream after another stage's {@link #lastRemoval}. */
    void takeOver(StreamName streamName, long lastRemoval);

    /** Leaves this key's current rows to another stage without removing them, and gives the highest {@code seq} so far. */
    long giveUpRows();

    /** Announces that an episode fired or resolved. */
    void report(Violation violation);

    void send(NodeEvent event);

    void send(CoverageEvent event);

    void send(SystemJobEvent event);

    void send(ParentEvent event);

    void send(SlaEvent event);

    void send(ScheduleEvent event);
}
