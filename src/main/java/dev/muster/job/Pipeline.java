package dev.muster.job;

import static java.util.Objects.requireNonNull;

import dev.muster.input.update.Update;
import dev.muster.output.SerializedRecord;
import dev.muster.output.row.SourcesRow;
import dev.muster.rules.coverage.CoverageLogic;
import dev.muster.rules.node.NodeLogic;
import dev.muster.rules.parent.ParentLogic;
import dev.muster.runtime.JobStage;
import dev.muster.runtime.OperatorContext;
import dev.muster.runtime.OrderedStage;
import dev.muster.runtime.StageConfig;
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
        DataStream<SerializedRecord> records, DataStream<Violation> violations, DataStream<SourcesRow> sources) {
    static final String ONE_KEY = "cluster";
    static final TypeInformation<SerializedRecord> RECORDS = CompactType.of(SerializedRecord.class);

    /** Builds the graph, with the records spread over as many subtasks as the output has writers. */
    public static Pipeline over(DataStream<Update> updates, StageConfig config, int writers) {
        SingleOutputStreamOperator<Update> intake = named(
                        "intake", updates.process(new Intake(config), CompactType.of(Update.class)))
                .setParallelism(1);
        SingleOutputStreamOperator<SerializedRecord> byJob =
                stage("by-job", intake, update -> requireNonNull(update.jobId()).key(), new JobStage(config));
        SingleOutputStreamOperator<SerializedRecord> byNode = stage(
                "by-node",
                intake.getSideOutput(OperatorContext.TO_NODES).union(byJob.getSideOutput(OperatorContext.TO_NODES)),
                NodeEvent::nodeId,
                new OrderedStage<>(config, NodeEvent.class, NodeLogic::new));
        SingleOutputStreamOperator<SerializedRecord> coverage = stage(
                        "coverage",
                        byJob.getSideOutput(OperatorContext.TO_COVERAGE)
                                .union(byNode.getSideOutput(OperatorContext.TO_COVERAGE)),
                        event -> ONE_KEY,
                        new OrderedStage<>(config, CoverageEvent.class, CoverageLogic::new))
                .setParallelism(1);
        SingleOutputStreamOperator<SerializedRecord> byParent = stage(
                "by-parent",
                byJob.getSideOutput(OperatorContext.TO_PARENTS),
                event -> event.parent().key(),
                new OrderedStage<>(config, ParentEvent.class, ParentLogic::new));
        SingleOutputStreamOperator<SerializedRecord> freshness = stage(
                        "freshness",
                        intake.getSideOutput(Intake.SOURCE_STATUSES),
                        sourceStatus -> ONE_KEY,
                        new FreshnessOperator(config))
                .setParallelism(1);

        DataStream<SerializedRecord> records = intake.getSideOutput(Intake.REJECTS);
        List<DataStream<Violation>> violations = new ArrayList<>();
        for (SingleOutputStreamOperator<SerializedRecord> stage :
                List.of(byJob, byNode, coverage, byParent, freshness)) {
            records = records.union(stage);
            violations.add(stage.getSideOutput(OperatorContext.VIOLATIONS));
        }
        DataStream<SerializedRecord> byRow = writers == 1
                ? records.global()
                : records.partitionCustom((key, count) -> Math.floorMod(key.hashCode(), count), new RowKey());
        return new Pipeline(
                named("handover", byRow.transform("handover", RECORDS, new StaleRecordFilter()))
                        .setParallelism(writers),
                violations.stream().reduce(DataStream::union).orElseThrow(),
                freshness.getSideOutput(OperatorContext.SOURCES));
    }

    private static <E> SingleOutputStreamOperator<SerializedRecord> stage(
            String uid,
            DataStream<E> events,
            KeySelector<E, String> key,
            OneInputStreamOperator<E, SerializedRecord> operator) {
        return named(uid, events.keyBy(key, Types.STRING).transform(uid, RECORDS, operator));
    }

    private static <T> SingleOutputStreamOperator<T> named(String uid, SingleOutputStreamOperator<T> operator) {
        return operator.uid(uid).name(uid);
    }

    private static final class RowKey implements KeySelector<SerializedRecord, String> {
        private static final long serialVersionUID = 1L;

        @Override
        public String getKey(SerializedRecord record) {
            return record.key();
        }
    }
}
