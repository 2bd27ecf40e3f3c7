package dev.muster.job;

import dev.muster.config.BadSetting;
import dev.muster.input.update.Disruption;
import dev.muster.input.update.NativeUpdate;
import dev.muster.input.update.Trust;
import dev.muster.input.update.Update;
import dev.muster.input.update.UpdateBuilder;
import dev.muster.log.RecordWriter;
import dev.muster.log.SerializedRecord;
import dev.muster.runtime.Epoch;
import dev.muster.runtime.OperatorContext;
import dev.muster.runtime.RowEmitter;
import dev.muster.runtime.StageConfig;
import dev.muster.serial.StateFallback;
import dev.muster.state.cluster.Task;
import dev.muster.state.node.NodeEvent;
import dev.muster.state.source.NodeDrain;
import java.util.List;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.OperatorStateStore;
import org.apache.flink.metrics.Counter;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.TimerService;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.functions.ProcessFunction;
import org.apache.flink.util.Collector;
import org.apache.flink.util.OutputTag;
import org.jspecify.annotations.Nullable;

/**
 * Enriches a job's update with what its keyed state lacks: a node's name, whether that node is draining, and whether
 * the sources are up to date. It is chained to {@code by-job}, and learns these from the nodes and the {@link Trust}
 * that are copied to every subtask.
 *
 * <p>The first subtask also writes the rejects, and passes on the nodes' namesakes.
 */
final class Intake extends ProcessFunction<Addressed, Update> implements CheckpointedFunction {
    static final OutputTag<SerializedRecord> REJECTS = new OutputTag<>("rejects", Pipeline.RECORDS);

    private static final long serialVersionUID = 1L;

    private final StageConfig config;

    private final int copies;
    private final StateFallback<NodeDrain> drainsFallback;

    private transient NodeDirectory nodes;
    private transient @Nullable Trust trust;
    private transient Counter rejects;
    private transient RecordWriter writer;
    private transient long lastSeq;

    /** @param copies how many subtasks the routers send to */
    Intake(StageConfig config, int copies, StateFallback<NodeDrain> drainsFallback) {
        this.drainsFallback = drainsFallback;
        this.config = config;
        this.copies = copies;
    }

    @Override
    public void initializeState(FunctionInitializationContext context) throws Exception {
        if (getRuntimeContext().getTaskInfo().getNumberOfParallelSubtasks() > copies) {
            throw new SuppressRestartsException(new BadSetting("the job was submitted with a parallelism of " + copies
                    + " and cannot be scaled past that; submit it again with a higher one"));
        }
        OperatorStateStore store = context.getOperatorStateStore();
        nodes = new NodeDirectory(store, getRuntimeContext(), config.policy().retention(), drainsFallback);
        Epoch epoch = new Epoch(store, getRuntimeContext(), config.epoch(), StateFallback.none());
        writer = new RecordWriter(config.cluster(), epoch.get());
    }

    @Override
    public void snapshotState(FunctionSnapshotContext context) throws Exception {
        nodes.snapshot();
    }

    @Override
    public void open(OpenContext context) {
        rejects = getRuntimeContext().getMetricGroup().addGroup("muster").counter("rejects");
    }

    @Override
    public void processElement(Addressed addressed, Context context, Collector<Update> toJobs) {
        Update update = addressed.update();
        long clock = context.timestamp();
        if (update.node() != null) {
            List<NodeEvent> namesakes = nodes.update(update.node(), clock);
            if (addressed.isFirstCopy()) {
                namesakes.forEach(event -> context.output(OperatorContext.TO_NODES, event));
            }
        } else if (update.trust() != null) {
            trust = update.trust();
        } else if (update.reject() != null) {
            rejects.inc();
            lastSeq = RowEmitter.nextSeq(lastSeq, clock);
            context.output(REJECTS, writer.write(update.reject(), lastSeq, clock));
        } else {
            toJobs.collect(annotate(update, context.timerService()));
        }
    }

    private Update annotate(Update update, TimerService timers) {
        Task task = update.task();
        String listedName = task != null && update.lacksNodeName() ? nodes.name(task.node()) : null;
        if (task != null && listedName != null) {
            return UpdateBuilder.builder(update)
                    .task(task.edit().listedNodeName(listedName).build())
                    .build();
        }
        NativeUpdate asking = update.nativeUpdate();
        if (asking != null && !asking.drainingNodes().isEmpty()) {
            return Update.of(new NativeUpdate(
                    asking.format(),
                    asking.job(),
                    asking.payload(),
                    asking.drainingNodes().stream().filter(nodes::drains).toList()));
        }
        Disruption request = update.disruption();
        if (request != null && config.live() && !knowsThePresent(timers)) {
            return Update.of(request.untrusted());
        }
        return update;
    }

    private boolean knowsThePresent(TimerService timers) {
        return trust != null && trust.isCompleteAt(timers.currentWatermark(), timers.currentProcessingTime());
    }
}
