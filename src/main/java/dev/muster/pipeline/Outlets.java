package dev.muster.pipeline;

import dev.muster.model.Row;
import dev.muster.model.SourcesRow;
import dev.muster.model.Topic;
import dev.muster.model.ViolationRow;
import dev.muster.rules.Moment;
import dev.muster.rules.Policy;
import dev.muster.serial.CompactType;
import dev.muster.state.CoverageEvent;
import dev.muster.state.NodeEvent;
import dev.muster.state.ParentEvent;
import dev.muster.state.Violation;
import java.util.List;
import java.util.function.LongSupplier;
import org.apache.flink.streaming.api.operators.Output;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;

/** The ways out of one key of a stage: rows on the main output, all else on side outputs. */
record Outlets(LongSupplier clock, WrittenRows rows, Policy policy, Output<?> output) implements Moment {
    static final OutputTag<Violation> VIOLATIONS = new OutputTag<>("violations", CompactType.of(Violation.class));
    static final OutputTag<NodeEvent> TO_NODES = new OutputTag<>("to-nodes", CompactType.of(NodeEvent.class));
    static final OutputTag<CoverageEvent> TO_COVERAGE =
            new OutputTag<>("to-coverage", CompactType.of(CoverageEvent.class));
    static final OutputTag<ParentEvent> TO_PARENTS = new OutputTag<>("to-parents", CompactType.of(ParentEvent.class));
    static final OutputTag<SourcesRow> SOURCES = new OutputTag<>("sources", CompactType.of(SourcesRow.class));

    @Override
    public long now() {
        return clock.getAsLong();
    }

    @Override
    public void put(Row row) {
        if (row instanceof SourcesRow sources) {
            output.collect(SOURCES, new StreamRecord<>(sources));
        }
        rows.put(row, now(), NEVER);
    }

    @Override
    public void putUntil(Row row, long expires) {
        rows.put(row, now(), expires);
    }

    @Override
    public void remove(Topic topic, List<?> identity) {
        rows.remove(topic, identity, now());
    }

    @Override
    public long lastRemoval(Topic topic) {
        return rows.floor(topic);
    }

    @Override
    public void takeOver(Topic topic, long lastRemoval) {
        rows.raiseFloor(topic, lastRemoval);
    }

    @Override
    public void report(Violation violation) {
        output.collect(VIOLATIONS, new StreamRecord<>(violation));
        putUntil(
                ViolationRow.of(violation),
                violation.firing() ? NEVER : now() + policy.retention().toMillis());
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
    public void send(ParentEvent event) {
        output.collect(TO_PARENTS, new StreamRecord<>(event));
    }
}
