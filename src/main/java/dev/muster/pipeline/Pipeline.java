package dev.muster.pipeline;

import static java.util.Objects.requireNonNull;

import dev.muster.model.Published;
import dev.muster.model.SourcesRow;
import dev.muster.model.Update;
import dev.muster.rules.coverage.CoverageLedger;
import dev.muster.rules.node.NodeLedger;
import dev.muster.rules.parent.ParentLedger;
import dev.muster.serial.CompactType;
import dev.muster.state.CoverageEvent;
import dev.muster.state.NodeEvent;
import dev.muster.state.ParentEvent;
import dev.muster.state.Violation;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;

/**
 * The graph between the sources and the sinks.
 *
 * <p>The uids here, and the keys and state names of the stages, are part of every savepoint.
 *
 * @param records partitioned by row, each row's records in order
 * @param violations each episode when it fires and when it resolves
 */
public record Pipeline(
        DataStream<Published> records, DataStream<Violation> violations, DataStream<SourcesRow> sources) {
    static final String ONE_KEY = "cluster";
    static final TypeInformation<Published> RECORDS = CompactType.of(Published.class);

    /** Builds the graph, with the records spread over as many subtasks as the output has writers. */
    public static Pipeline over(DataStream<Update> updates, Wiring wiring, int writers) {
        SingleOutputStreamOperator<Update> intake = named(
                        "intake", updates.process(new Intake(wiring), CompactType.of(Update.class)))
                .setParallelism(1);
        SingleOutputStreamOperator<Published> byJob =
                stage("by-job", intake, update -> requireNonNull(update.jobId()).key(), new JobStage(wiring));
        SingleOutputStreamOperator<Published> byNode = stage(
                "by-node",
                intake.getSideOutput(Outlets.TO_NODES).union(byJob.getSideOutput(Outlets.TO_NODES)),
                NodeEvent::nodeId,
                new OrderedStage<>(wiring, NodeEvent.class, NodeLedger::new));
        SingleOutputStreamOperator<Published> coverage = stage(
                        "coverage",
                        byJob.getSideOutput(Outlets.TO_COVERAGE).union(byNode.getSideOutput(Outlets.TO_COVERAGE)),
                        event -> ONE_KEY,
                        new OrderedStage<>(wiring, CoverageEvent.class, CoverageLedger::new))
                .setParallelism(1);
        SingleOutputStreamOperator<Published> byParent = stage(
                "by-parent",
                byJob.getSideOutput(Outlets.TO_PARENTS),
                event -> event.parent().key(),
                new OrderedStage<>(wiring, ParentEvent.class, ParentLedger::new));
        SingleOutputStreamOperator<Published> freshness = stage(
                        "freshness", intake.getSideOutput(Intake.PULSES), pulse -> ONE_KEY, new FreshnessStage(wiring))
                .setParallelism(1);

        DataStream<Published> records = intake.getSideOutput(Intake.REJECTS);
        List<DataStream<Violation>> violations = new ArrayList<>();
        for (SingleOutputStreamOperator<Published> stage : List.of(byJob, byNode, coverage, byParent, freshness)) {
            records = records.union(stage);
            violations.add(stage.getSideOutput(Outlets.VIOLATIONS));
        }
        DataStream<Published> byRow = writers == 1
                ? records.global()
                : records.partitionCustom((key, count) -> Math.floorMod(key.hashCode(), count), new RowKey());
        return new Pipeline(
                named("handover", byRow.transform("handover", RECORDS, new Handover()))
                        .setParallelism(writers),
                violations.stream().reduce(DataStream::union).orElseThrow(),
                freshness.getSideOutput(Outlets.SOURCES));
    }

    private static <E> SingleOutputStreamOperator<Published> stage(
            String uid,
            DataStream<E> events,
            KeySelector<E, String> key,
            OneInputStreamOperator<E, Published> operator) {
        return named(uid, events.keyBy(key, Types.STRING).transform(uid, RECORDS, operator));
    }

    private static <T> SingleOutputStreamOperator<T> named(String uid, SingleOutputStreamOperator<T> operator) {
        return operator.uid(uid).name(uid);
    }

    private static final class RowKey implements KeySelector<Published, String> {
        private static final long serialVersionUID = 1L;

        @Override
        public String getKey(Published record) {
            return record.key();
        }
    }
}
