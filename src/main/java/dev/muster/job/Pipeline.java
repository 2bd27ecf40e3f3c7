package dev.muster.job;

import static dev.muster.runtime.MiniBatchOperator.inArrivalOrder;
import static dev.muster.runtime.MiniBatchOperator.inClockOrder;
import static dev.muster.runtime.OperatorContext.TO_COVERAGE;
import static dev.muster.runtime.OperatorContext.TO_NODES;
import static dev.muster.runtime.OperatorContext.TO_PARENTS;
import static dev.muster.runtime.OperatorContext.TO_SCHEDULES;
import static dev.muster.runtime.OperatorContext.TO_SLA;
import static dev.muster.runtime.OperatorContext.TO_SYSTEM_JOBS;
import static dev.muster.runtime.OperatorContext.VIOLATIONS;
import static java.util.Objects.requireNonNull;

import dev.muster.connector.alertmanager.SilencePoller;
import dev.muster.input.update.Trust;
import dev.muster.input.update.Update;
import dev.muster.log.SerializedRecord;
import dev.muster.rules.Policy;
import dev.muster.rules.Store;
import dev.muster.rules.coverage.CoverageLogic;
import dev.muster.rules.coverage.SiteLogic;
import dev.muster.rules.job.JobLogic;
import dev.muster.rules.node.NodeLogic;
import dev.muster.rules.parent.ParentLogic;
import dev.muster.rules.parent.ScheduleLogic;
import dev.muster.rules.sla.SlaLogic;
import dev.muster.runtime.StageConfig;
import dev.muster.scheduler.Schedulers;
import dev.muster.serial.CompactType;
import dev.muster.serial.ValuePacker;
import dev.muster.state.coverage.CoverageEvent;
import dev.muster.state.coverage.SystemJobEvent;
import dev.muster.state.node.NodeEvent;
import dev.muster.state.parent.ParentEvent;
import dev.muster.state.parent.ScheduleEvent;
import dev.muster.state.sla.SlaEvent;
import dev.muster.state.violation.Violation;
import dev.muster.upgrade.CoverageMigration;
import dev.muster.upgrade.EventMigration;
import dev.muster.upgrade.JobMigration;
import dev.muster.upgrade.MovedOperatorState;
import dev.muster.upgrade.NodeMigration;
import dev.muster.upgrade.SlaMigration;
import dev.muster.upgrade.SystemJobMigration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamUtils;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.jspecify.annotations.Nullable;

/**
 * The graph between the sources and the sinks. Its uids and keys are part of every savepoint.
 *
 * @param records partitioned by row, each row's records in order
 * @param violations each episode when it fires, when its condition ends or returns, and when it resolves
 * @param trust the verdict on the sources of a live run, at least once a second
 */
public record Pipeline(
        DataStream<SerializedRecord> records, DataStream<Violation> violations, DataStream<Trust> trust) {
    static final String ONE_KEY = "cluster";
    static final TypeInformation<SerializedRecord> RECORDS = CompactType.of(SerializedRecord.class);

    private static final ValuePacker<Update> UPDATES = new ValuePacker<>(Update.class);

    /** For a stage with few keys. */
    private static final int FEW_KEY_GROUPS = 60;

    public static Pipeline over(List<DataStream<Update>> sources, StageConfig config, int writers) {
        return over(sources, null, config, writers);
    }

    /**
     * Builds the graph, with the records spread over as many subtasks as the output has writers.
     *
     * @param silences null if the run reads none
     */
    public static Pipeline over(
            List<DataStream<Update>> sources, @Nullable SilencePoller silences, StageConfig config, int writers) {
        StreamExecutionEnvironment env = sources.get(0).getExecutionEnvironment();
        int parallelism = env.getParallelism();
        var moved = new MovedOperatorState(JobOptions.mayResume(env.getConfiguration()));
        List<SingleOutputStreamOperator<Addressed>> routers = new ArrayList<>();
        for (DataStream<Update> source : sources) {
            routers.add(source.process(new Router(parallelism), CompactType.of(Addressed.class))
                    .uid("route:" + source.getTransformation().getUid())
                    .name("route")
                    .setParallelism(source.getParallelism()));
        }

        var reports = union(routers.stream().map(router -> router.getSideOutput(Router.REPORTS)));
        var freshness = stage("freshness", reports, report -> ONE_KEY, new FreshnessOperator(config, parallelism));
        // It sends little, and every watermark of a live run passes through it.
        freshness.setParallelism(1).setBufferTimeout(0);

        // In a replay the watermarks keep their place among the updates, which a second input would undo.
        DataStream<Addressed> routed = union(routers.stream());
        routed = config.live()
                ? toOwners(routed.union(freshness.getSideOutput(FreshnessOperator.TO_INTAKE)))
                        .transform("merge", routed.getType(), new MergeOperator())
                        .uid("merge")
                : toOwners(routed);
        var intake = routed.process(new Intake(config, parallelism, moved.drains()), CompactType.of(Update.class))
                .uid("intake")
                .name("intake");
        // The routers have partitioned the updates as keyBy would.
        var byJob = DataStreamUtils.reinterpretAsKeyedStream(intake, Pipeline::jobKey, Types.STRING)
                .transform(
                        "by-job",
                        RECORDS,
                        inArrivalOrder(config, Pipeline::unpack, Pipeline::jobLogic, new JobMigration()))
                .uid("by-job");

        var nodeEvents = union(routers.stream().map(router -> router.getSideOutput(TO_NODES)))
                .union(intake.getSideOutput(TO_NODES), byJob.getSideOutput(TO_NODES));
        var nodeOperator = inClockOrder(config, NodeEvent.class, NodeLogic::new, new NodeMigration());
        var byNode = stage("by-node", nodeEvents, NodeEvent::nodeId, nodeOperator);

        var coverageEvents = byJob.getSideOutput(TO_COVERAGE).union(byNode.getSideOutput(TO_COVERAGE));
        var coverageOperator = inClockOrder(config, CoverageEvent.class, SiteLogic::new, new CoverageMigration());
        var coverage = stage("coverage", coverageEvents, event -> ONE_KEY, coverageOperator);
        coverage.setParallelism(1);

        var systemEvents = byJob.getSideOutput(TO_SYSTEM_JOBS).union(coverage.getSideOutput(TO_SYSTEM_JOBS));
        var systemOperator = inClockOrder(
                        config, SystemJobEvent.class, Pipeline::coverageLogic, new SystemJobMigration())
                .withEpochFallback(moved.epoch());
        var bySystemJob =
                stage("by-system-job", systemEvents, event -> event.job().key(), systemOperator);
        limit(bySystemJob, FEW_KEY_GROUPS);

        var scheduleEvents = freshness.getSideOutput(TO_SCHEDULES).union(byJob.getSideOutput(TO_SCHEDULES));
        var scheduleOperator = inClockOrder(
                        config,
                        ScheduleEvent.class,
                        (store, policy) -> new ScheduleLogic(store),
                        EventMigration.of(ScheduleEvent.class, event -> event.parent() != null))
                .withEpochFallback(moved.epoch());
        var schedules = stage("schedules", scheduleEvents, event -> ONE_KEY, scheduleOperator);
        limit(schedules, 1);

        var parentEvents = byJob.getSideOutput(TO_PARENTS).union(schedules.getSideOutput(TO_PARENTS));
        var parentOperator =
                inClockOrder(config, ParentEvent.class, ParentLogic::new, EventMigration.of(ParentEvent.class));
        var byParent = stage("by-parent", parentEvents, Pipeline::parentKey, parentOperator);

        DataStream<Trust> trust = freshness.getSideOutput(FreshnessOperator.TRUST);
        var slaEvents = union(routers.stream().map(router -> router.getSideOutput(TO_SLA)))
                .union(freshness.getSideOutput(TO_SLA), byJob.getSideOutput(TO_SLA));
        if (silences != null) {
            slaEvents = slaEvents.union(trust.flatMap(silences, TO_SLA.getTypeInfo())
                    .uid("silences")
                    .name("silences")
                    .setParallelism(1));
        }
        var slaOperator = inClockOrder(config, SlaEvent.class, SlaLogic::new, new SlaMigration())
                .withEpochFallback(moved.epoch());
        var sla = stage("sla", slaEvents, SlaLogic::shard, slaOperator);
        limit(sla, FEW_KEY_GROUPS);

        var records = intake.getSideOutput(Intake.REJECTS)
                .union(byJob, byNode, coverage, bySystemJob, schedules, byParent, sla, freshness);
        var violations = union(Stream.of(byJob, byNode, bySystemJob, byParent, freshness)
                .map(stage -> stage.getSideOutput(VIOLATIONS)));
        return new Pipeline(handover(records, writers), violations, trust);
    }

    private static DataStream<Addressed> toOwners(DataStream<Addressed> updates) {
        return updates.partitionCustom(Addressed::subtask, Addressed::address);
    }

    private static <T> DataStream<T> union(Stream<? extends DataStream<T>> streams) {
        return streams.<DataStream<T>>map(stream -> stream)
                .reduce(DataStream::union)
                .orElseThrow();
    }

    private static <E> SingleOutputStreamOperator<SerializedRecord> stage(
            String uid,
            DataStream<E> events,
            KeySelector<E, String> key,
            OneInputStreamOperator<E, SerializedRecord> operator) {
        return events.keyBy(key, Types.STRING).transform(uid, RECORDS, operator).uid(uid);
    }

    /**
     * On the heap every key group costs memory and checkpoint time, also an empty one. A stage's number of them is
     * fixed by its first savepoint.
     */
    private static void limit(SingleOutputStreamOperator<?> stage, int keyGroups) {
        stage.setMaxParallelism(keyGroups).setParallelism(Math.min(stage.getParallelism(), keyGroups));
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
        return requireNonNull(update.jobKey());
    }

    private static Update unpack(Update update) {
        return update.packed() == null ? update : UPDATES.unpack(update.packed().bytes());
    }

    private static String parentKey(ParentEvent event) {
        return event.parent().key();
    }

    private static CoverageLogic coverageLogic(Store store, Policy policy) {
        return new CoverageLogic(store, policy, SystemJobMigration::adopt);
    }

    private static JobLogic jobLogic(Store store, Policy policy) {
        return new JobLogic(
                store,
                policy,
                (update, history) -> Schedulers.named(update.format()).step(update, history));
    }
}
