package dev.muster.rules;

import dev.muster.input.update.JournalEntry;
import dev.muster.log.row.Row;
import dev.muster.log.row.StreamName;
import dev.muster.state.coverage.CoverageEvent;
import dev.muster.state.coverage.SystemJobEvent;
import dev.muster.state.node.NodeEvent;
import dev.muster.state.parent.ParentEvent;
import dev.muster.state.parent.ScheduleEvent;
import dev.muster.state.sla.SlaEvent;
import dev.muster.state.violation.Episode;
import dev.muster.state.violation.RuleState;
import dev.muster.state.violation.Violation;
import java.util.List;

/** The current clock time of a stage's logic, and the collector of its rows, violations and events. */
public interface RuleContext {
    /** A time that never comes. */
    long NEVER = Long.MAX_VALUE;

    long now();

    /**
     * Whether this judgement renders the finding of a rule that is excused, waiting or firing.
     *
     * @param first whether it has none yet, which is due sooner
     */
    boolean rendersFinding(boolean first);

    /** Has the key settled again within 30 seconds, to render it. */
    void deferFinding(boolean first);

    /** Upserts the episode's row in {@code rule-states}. */
    void show(Episode episode);

    /** Removes a row from {@code rule-states}. */
    void hide(RuleState state);

    /** Upserts a row. An unchanged row is dropped, so repeating one is harmless. */
    void put(Row row);

    /** Upserts a row that is deleted automatically at a clock time. */
    void putUntil(Row row, long expires);

    /** Removes a row, if there is one. */
    void remove(StreamName streamName, List<?> identity);

    /** The highest {@code seq} among this key's removals from a stream, for another stage that takes the rows over. */
    long lastRemoval(StreamName streamName);

    /** Starts the {@code seq} of this key's new rows in a stream above the previous owner's {@link #lastRemoval}. */
    void takeOver(StreamName streamName, long lastRemoval);

    /** Forgets this key's rows without removing them, for another stage to own. Returns the highest {@code seq}. */
    long giveUpRows();

    /** The same for one row. Its {@code seq} then counts toward {@link #lastRemoval}. */
    void giveUpRow(StreamName streamName, List<?> identity);

    /** Announces that an episode fired or resolved. */
    void report(Violation violation);

    /** Tells only the alerts that the condition of a firing episode has ended or is back, or that its finding has changed. */
    void alert(Violation violation);

    /** Adds a line to the journal, if one is kept. */
    void journal(JournalEntry entry);

    void send(NodeEvent event);

    void send(CoverageEvent event);

    void send(SystemJobEvent event);

    void send(ParentEvent event);

    void send(SlaEvent event);

    void send(ScheduleEvent event);
}
