package dev.muster.job;

import dev.muster.input.update.Disruption;
import dev.muster.input.update.NativeUpdate;
import dev.muster.input.update.SourceStatus;
import dev.muster.input.update.Update;
import dev.muster.output.RecordWriter;
import dev.muster.output.SerializedRecord;
import dev.muster.output.row.SourceState;
import dev.muster.rules.parent.ScheduleLogic;
import dev.muster.rules.sla.SourceLeases;
import dev.muster.rules.source.LiveSources;
import dev.muster.runtime.OperatorContext;
import dev.muster.runtime.RowEmitter;
import dev.muster.runtime.RowOutput;
import dev.muster.runtime.StageConfig;
import dev.muster.serial.CompactType;
import dev.muster.state.Node;
import dev.muster.state.NodeEventBuilder;
import dev.muster.state.NodeName;
import dev.muster.state.Task;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.metrics.Counter;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.TimerService;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.functions.ProcessFunction;
import org.apache.flink.util.Collector;
import org.apache.flink.util.OutputTag;

/**
 * Routes each update to its stage: a job's to the main output, and all others to side outputs.
 *
 * <p>It runs at parallelism 1 and so sees all updates in order. That lets it add facts that the key of a job cannot
 * know: what a node is called, whether it is draining, and whether the sources are up to date.
 */
final class Intake extends ProcessFunction<Update, Update> implements CheckpointedFunction {
    static final OutputTag<SourceStatus> SOURCE_STATUSES =
            new OutputTag<>("pulses", CompactType.of(SourceStatus.class));
    static final OutputTag<SerializedRecord> REJECTS = new OutputTag<>("rejects", Pipeline.RECORDS);

    private static final long serialVersionUID = 1L;

    private final StageConfig config;

    private transient DrainingNodes draining;
    private transient Map<String, String> nodeNames;
    private transient ListState<NodeName> storedNodeNames;
    private transient LiveSources sources;
    private transient Counter rejects;
    private transient RecordWriter writer;
    private transient long lastSeq;

    Intake(StageConfig config) {
        this.config = config;
    }

    @Override
    public void initializeState(FunctionInitializationContext context) throws Exception {
        draining = new DrainingNodes(
                context.getOperatorStateStore(), config.policy().retention());
        storedNodeNames = context.getOperatorStateStore()
                .getListState(new ListStateDescriptor<>("node-names", CompactType.of(NodeName.class)));
        nodeNames = new HashMap<>();
        storedNodeNames.get().forEach(stored -> nodeNames.put(stored.node(), stored.name()));
        writer = RowOutput.writer(context.getOperatorStateStore(), config);
    }

    @Override
    public void snapshotState(FunctionSnapshotContext context) throws Exception {
        draining.snapshot();
        storedNodeNames.update(nodeNames.entrySet().stream()
                .map(entry -> new NodeName(entry.getKey(), entry.getValue()))
                .toList());
    }

    @Override
    public void open(OpenContext context) {
        sources =
                new LiveSources(config.liveSources(), config.policy(), config.live() ? System.currentTimeMillis() : 0);
        rejects = getRuntimeContext().getMetricGroup().addGroup("muster").counter("rejects");
    }

    @Override
    public void processElement(Update update, Context context, Collector<Update> toJobs) {
        long clock = context.timestamp();
        if (update.jobId() != null) {
            toJobs.collect(annotate(update, context.timerService()));
        } else if (update.node() != null) {
            Node node = update.node();
            draining.update(node, clock);
            nodeNames.compute(node.id(), (id, known) -> node.deleted() ? null : node.name());
            context.output(
                    OperatorContext.TO_NODES,
                    NodeEventBuilder.builder()
                            .clock(clock)
                            .nodeId(node.id())
                            .node(node)
                            .build());
        } else if (update.devices() != null) {
            context.output(
                    OperatorContext.TO_NODES,
                    NodeEventBuilder.builder()
                            .clock(clock)
                            .nodeId(update.devices().node())
                            .sample(update.devices())
                            .build());
        } else if (update.sourceStatus() != null) {
            if (config.live()) {
                sources.hear(update.sourceStatus(), context.timerService().currentProcessingTime());
            }
            context.output(SOURCE_STATUSES, update.sourceStatus());
            context.output(OperatorContext.TO_SCHEDULES, ScheduleLogic.event(update.sourceStatus(), clock));
            context.output(
                    OperatorContext.TO_SLA,
                    SourceLeases.event(
                            update.sourceStatus(), clock, Math.max(1, config.liveSources()), config.policy()));
        } else if (update.reject() != null) {
            rejects.inc();
            lastSeq = RowEmitter.nextSeq(lastSeq, clock);
            context.output(REJECTS, writer.write(update.reject(), lastSeq, clock));
        }
    }

    private Update annotate(Update update, TimerService timers) {
        Task task = update.task();
        if (task != null && task.nodeName() == null && nodeNames.containsKey(task.node())) {
            return Update.of(
                    task.edit().listedNodeName(nodeNames.get(task.node())).build());
        }
        NativeUpdate asking = update.nativeUpdate();
        if (asking != null && !asking.drainingNodes().isEmpty()) {
            return Update.of(new NativeUpdate(
                    asking.format(),
                    asking.job(),
                    asking.payload(),
                    asking.drainingNodes().stream().filter(draining::contains).toList()));
        }
        Disruption request = update.disruption();
        if (request != null && config.live() && sources.state(timers.currentProcessingTime()) != SourceState.LIVE) {
            return Update.of(
                    new Disruption(request.request(), request.job(), request.group(), request.changes(), false));
        }
        return update;
    }
}
