package dev.muster.runtime;

import dev.muster.input.update.JournalEntry;
import dev.muster.log.row.Row;
import dev.muster.log.row.StreamName;
import dev.muster.log.row.ViolationRow;
import dev.muster.rules.Policy;
import dev.muster.rules.RuleContext;
import dev.muster.serial.CompactType;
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
import java.util.function.LongSupplier;
import org.apache.flink.streaming.api.operators.Output;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;

/** Connects the logic of one key to Flink: rows go to the main output, and all else to these side outputs. */
public record OperatorContext(
        LongSupplier clock, RowEmitter rows, RuleStateEmitter ruleStates, Policy policy, Output<?> output)
        implements RuleContext {
    public static final OutputTag<Violation> VIOLATIONS =
            new OutputTag<>("violations", CompactType.of(Violation.class));
    public static final OutputTag<NodeEvent> TO_NODES = new OutputTag<>("to-nodes", CompactType.of(NodeEvent.class));
    public static final OutputTag<CoverageEvent> TO_COVERAGE =
            new OutputTag<>("to-coverage", CompactType.of(CoverageEvent.class));
    public static final OutputTag<SystemJobEvent> TO_SYSTEM_JOBS =
            new OutputTag<>("to-system-jobs", CompactType.of(SystemJobEvent.class));
    public static final OutputTag<ParentEvent> TO_PARENTS =
            new OutputTag<>("to-parents", CompactType.of(ParentEvent.class));
    public static final OutputTag<ScheduleEvent> TO_SCHEDULES =
            new OutputTag<>("to-schedules", CompactType.of(ScheduleEvent.class));
    public static final OutputTag<SlaEvent> TO_SLA = new OutputTag<>("to-sla", CompactType.of(SlaEvent.class));

    @Override
    public long now() {
        return clock.getAsLong();
    }

    @Override
    public boolean rendersFinding(boolean first) {
        return ruleStates.renders(first);
    }

    @Override
    public void deferFinding(boolean first) {
        ruleStates.defer(first, now());
    }

    @Override
    public void show(Episode episode) {
        ruleStates.show(episode, now());
    }

    @Override
    public void hide(RuleState state) {
        ruleStates.hide(state, now());
    }

    /** Emits what {@link #show} and {@link #hide} have collected. */
    public void writeRuleStates() {
        ruleStates.write(rows, policy);
    }

    @Override
    public void put(Row row) {
        putUntil(row, NEVER);
    }

    @Override
    public void putUntil(Row row, long expires) {
        // The rules filter runs themselves, because open runs need a last record when the stream is turned off.
        if (policy.writes(row.streamName()) || row.streamName() == StreamName.RUNS) {
            rows.put(row, now(), expires);
        } else if (expires != NEVER) {
            // Remove an episode that was written before its stream was turned off, or it would stay firing for ever.
            remove(row.streamName(), row.identity());
        }
    }

    @Override
    public void remove(StreamName streamName, List<?> identity) {
        rows.remove(streamName, identity, now());
    }

    @Override
    public long lastRemoval(StreamName streamName) {
        return rows.floor(streamName);
    }

    @Override
    public void takeOver(StreamName streamName, long lastRemoval) {
        rows.raiseFloor(streamName, lastRemoval);
    }

    @Override
    public long giveUpRows() {
        return rows.giveUp();
    }

    @Override
    public void giveUpRow(StreamName streamName, List<?> identity) {
        rows.giveUp(streamName, identity);
    }

    @Override
    public void alert(Violation violation) {
        output.collect(VIOLATIONS, new StreamRecord<>(violation));
    }

    @Override
    public void report(Violation violation) {
        alert(violation);
        putUntil(
                ViolationRow.of(violation),
                violation.firing() ? NEVER : now() + policy.retention().toMillis());
    }

    @Override
    public void journal(JournalEntry entry) {
        if (policy.journal()) {
            rows.journal(entry, now());
        }
    }

    @Override
    public void send(NodeEvent event) {
        output.collect(TO_NODES, new StreamRecord<>(event));
    }

    @Override
    public void send(CoverageEvent event) {
        output.collect(TO_COVERAGE, new StreamRecord<>(event));
    }

    @Override
    public void send(SystemJobEvent event) {
        output.collect(TO_SYSTEM_JOBS, new StreamRecord<>(event));
    }

    @Override
    public void send(ParentEvent event) {
        output.collect(TO_PARENTS, new StreamRecord<>(event));
    }

    @Override
    public void send(SlaEvent event) {
        output.collect(TO_SLA, new StreamRecord<>(event));
    }

    @Override
    public void send(ScheduleEvent event) {
        output.collect(TO_SCHEDULES, new StreamRecord<>(event));
    }
}
