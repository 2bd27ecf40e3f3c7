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
import java.util.ArrayList;
import java.util.List;

/** A context that records the rows and violations that it is given. */
public class RecordingContext implements RuleContext {
    public final List<Row> rows = new ArrayList<>();
    public final List<Violation> violations = new ArrayList<>();
    private long now;

    /** Moves to a time, and gives itself. */
    public RecordingContext at(long millis) {
        now = millis;
        return this;
    }

    @Override
    public long now() {
        return now;
    }

    @Override
    public boolean rendersFinding(boolean first) {
        return false;
    }

    @Override
    public void deferFinding(boolean first) {}

    @Override
    public void show(Episode episode) {}

    @Override
    public void hide(RuleState state) {}

    @Override
    public void alert(Violation violation) {}

    @Override
    public void put(Row row) {
        rows.add(row);
    }

    @Override
    public void putUntil(Row row, long expires) {
        put(row);
    }

    @Override
    public void remove(StreamName streamName, List<?> identity) {}

    @Override
    public long lastRemoval(StreamName streamName) {
        return 0;
    }

    @Override
    public void takeOver(StreamName streamName, long lastRemoval) {}

    @Override
    public long giveUpRows() {
        return 0;
    }

    @Override
    public void send(SystemJobEvent event) {}

    @Override
    public void giveUpRow(StreamName streamName, List<?> identity) {}

    @Override
    public void report(Violation violation) {
        violations.add(violation);
    }

    @Override
    public void journal(JournalEntry entry) {}

    @Override
    public void send(NodeEvent event) {}

    @Override
    public void send(CoverageEvent event) {}

    @Override
    public void send(ParentEvent event) {}

    @Override
    public void send(SlaEvent event) {}

    @Override
    public void send(ScheduleEvent event) {}
}
