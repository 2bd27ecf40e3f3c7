package dev.muster.pipeline;

import dev.muster.format.RecordCodec;
import dev.muster.model.Row;
import dev.muster.model.SourcesRow;
import dev.muster.model.Topic;
import dev.muster.model.ViolationRow;
import dev.muster.rules.Moment;
import dev.muster.state.CoverageEvent;
import dev.muster.state.NodeEvent;
import dev.muster.state.ParentEvent;
import dev.muster.state.Violation;
import java.util.List;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.util.Collector;
import org.apache.flink.util.OutputTag;
import org.jspecify.annotations.Nullable;

/** The ways out of a stage for one clock time: rows on the main output, all else on side outputs. */
record Outlets(
        long now, Wiring wiring, Collector<RowChange> rows, KeyedProcessFunction<String, ?, RowChange>.Context context)
        implements Moment {

    static final OutputTag<Violation> VIOLATIONS = new OutputTag<>("violations", TypeInformation.of(Violation.class));
    static final OutputTag<NodeEvent> TO_NODES = new OutputTag<>("to-nodes", TypeInformation.of(NodeEvent.class));
    static final OutputTag<CoverageEvent> TO_COVERAGE =
            new OutputTag<>("to-coverage", TypeInformation.of(CoverageEvent.class));
    static final OutputTag<ParentEvent> TO_PARENTS =
            new OutputTag<>("to-parents", TypeInformation.of(ParentEvent.class));
    static final OutputTag<SourcesRow> SOURCES = new OutputTag<>("sources", TypeInformation.of(SourcesRow.class));

    @Override
    public void put(Row row, long generation) {
        RowChangeBuilder change = RowChange.of(row, wiring.cluster(), now).generation(generation);
        if (row instanceof SourcesRow sources) {
            context.output(SOURCES, sources);
            change.asOf(sources.asOf() == null ? null : heldUntil());
        }
        rows.collect(change.build());
    }

    /** The clock time of the last row that a {@code sources} row vouches for. A restored one vouches for no new row. */
    private @Nullable Long heldUntil() {
        long watermark = context.timerService().currentWatermark();
        if (!wiring.live()) {
            return now;
        }
        return watermark == Long.MIN_VALUE ? null : watermark;
    }

    @Override
    public void putUntil(Row row, long expires) {
        rows.collect(RowChange.of(row, wiring.cluster(), now)
                .expires(expires)
                .removal(RecordCodec.removal(row.topic(), row.identity()))
                .build());
    }

    @Override
    public void remove(Topic topic, List<?> identity, long generation) {
        rows.collect(RowChangeBuilder.builder()
                .topic(topic)
                .key(RecordCodec.key(wiring.cluster(), identity))
                .clock(now)
                .body(RecordCodec.removal(topic, identity))
                .deleted(true)
                .generation(generation)
                .build());
    }

    @Override
    public void report(Violation violation) {
        context.output(VIOLATIONS, violation);
        if (violation.firing()) {
            put(ViolationRow.of(violation));
        } else {
            putUntil(
                    ViolationRow.of(violation),
                    now + wiring.policy().retention().toMillis());
        }
    }

    @Override
    public void send(NodeEvent event) {
        context.output(TO_NODES, event);
    }

    @Override
    public void send(CoverageEvent event) {
        context.output(TO_COVERAGE, event);
    }

    @Override
    public void send(ParentEvent event) {
        context.output(TO_PARENTS, event);
    }
}
