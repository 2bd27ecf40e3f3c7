package dev.muster.job;

import static dev.muster.runtime.MiniBatchOperator.inArrivalOrder;
import static dev.muster.runtime.MiniBatchOperator.inClockOrder;
import static dev.muster.runtime.OperatorContext.SOURCES;
import static dev.muster.runtime.OperatorContext.TO_COVERAGE;
import static dev.muster.runtime.OperatorContext.TO_NODES;
import static dev.muster.runtime.OperatorContext.TO_PARENTS;
import static dev.muster.runtime.OperatorContext.TO_SCHEDULES;
import static dev.muster.runtime.OperatorContext.TO_SLA;
import static dev.muster.runtime.OperatorContext.VIOLATIONS;
import static java.util.Objects.requireNonNull;

import dev.muster.input.update.Update;
import dev.muster.output.SerializedRecord;
import dev.muster.output.row.SourcesRow;
import dev.muster.rules.Policy;
import dev.muster.rules.Store;
import dev.muster.rules.coverage.CoverageLogic;
import dev.muster.rules.job.JobLogic;
import dev.muster.rules.node.NodeLogic;
import dev.muster.rules.parent.ParentLogic;
import dev.muster.rules.parent.ScheduleLogic;
import dev.muster.rules.sla.SlaLogic;
import dev.muster.runtime.StageConfig;
import dev.muster.scheduler.Schedulers;
import dev.muster.serial.CompactType;
import dev.muster.state.CoverageEvent;
import dev.muster.state.NodeEvent;
import dev.muster.state.ParentEvent;
import dev.muster.state.ScheduleEvent;
import dev.muster.state.SlaEvent;
import dev.muster.state.Violation;
import java.util.stream.Stream;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;

/**
 * The graph between the sources and the sinks. Its uids and keys are part of every savepoint.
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
        var intake = updates.process(new Intake(config), CompactType.of(Update.class));
        intake.uid("intake").name("intake").setParallelism(1);

        var byJob = stage("by-job", intake, Pipeline::jobKey, inArrivalOrder(config, Pipeline::jobLogic));

        var nodeEvents = intake.getSideOutput(TO_NODES).union(byJob.getSideOutput(TO_NODES));
        var nodeOperator = inClockOrder(config, NodeEvent.class, NodeLogic::new);
        var byNode = stage("by-node", nodeEvents, NodeEvent::nodeId, nodeOperator);

        var coverageEvents = byJob.getSideOutput(TO_COVERAGE).union(byNode.getSideOutput(TO_COVERAGE));
        var coverageOperator = inClockOrder(config, CoverageEvent.class, CoverageLogic::new);
        var coverage = stage("coverage", coverageEvents, event -> ONE_KEY, coverageOperator);
        coverage.setParallelism(1);

        var scheduleEvents = intake.getSideOutput(TO_SCHEDULES).union(byJob.getSideOutput(TO_SCHEDULES));
        var scheduleOperator = inClockOrder(config, ScheduleEvent.class, (store, policy) -> new ScheduleLogic(store));
        var schedules = stage("schedules", scheduleEvents, event -> ONE_KEY, scheduleOperator);
        schedules.setParallelism(1);

        var parentEvents = byJob.getSideOutput(TO_PARENTS).union(schedules.getSideOutput(TO_PARENTS));
        var parentOperator = inClockOrder(config, ParentEvent.class, ParentLogic::new);
        var byParent = stage("by-parent", parentEvents, Pipeline::parentKey, parentOperator);

        var slaEvents = intake.getSideOutput(TO_SLA).union(byJob.getSideOutput(TO_SLA));
        var slaOperator = inClockOrder(config, SlaEvent.class, (store, policy) -> new SlaLogic(store));
        var sla = stage("sla", slaEvents, event -> ONE_KEY, slaOperator);
        sla.setParallelism(1);

        var statuses = intake.getSideOutput(Intake.SOURCE_STATUSES);
        var freshness = stage("freshness", statuses, status -> ONE_KEY, new FreshnessOperator(config));
        freshness.setParallelism(1);

        var records = intake.getSideOutput(Intake.REJECTS).union(byJob, byNode, coverage, byParent, sla, freshness);
        var violations = Stream.of(byJob, byNode, coverage, byParent, freshness)
                .<DataStream<Violation>>map(stage -> stage.getSideOutput(VIOLATIONS))
                .reduce(DataStream::union)
                .orElseThrow();
        return new Pipeline(handover(records, writers), violations, freshness.getSideOutput(SOURCES));
    }

    private static <E> SingleOutputStreamOperator<SerializedRecord> stage(
            String uid,
            DataStream<E> events,
            KeySelector<E, String> key,
            OneInputStreamOperator<E, SerializedRecord> operator) {
        return events.keyBy(key, Types.STRING).transform(uid, RECORDS, operator).uid(uid);
    }

    private static DataStream<SerializedRecord> handover(DataStream<SerializedRecord> records, int writers) {
        DataStream<SerializedRecord> byRow = writers == 1
                ? records.global()
                : records.partitionCustom(SerializedRecord::writerOf, SerializedRecord::key);
        return byRow.transform("handover", RECORDS, new StaleRecordFilter())
                .uid("handover")
                .setParallelism(writers);
    }

    private static String jobKey(Update update) {
        return requireNonNull(update.jobId()).key();
    }

    private static String parentKey(ParentEvent event) {
        return event.parent().key();
    }

    private static JobLogic jobLogic(Store store, Policy policy) {
        return new JobLogic(
                store,
                policy,
                (update, history) -> Schedulers.named(update.format()).step(update, history));
    }
}
