package dev.muster.pipeline;

import dev.muster.format.RecordWriter;
import dev.muster.model.Disruption;
import dev.muster.model.NativeUpdate;
import dev.muster.model.Published;
import dev.muster.model.Pulse;
import dev.muster.model.SourceState;
import dev.muster.model.Update;
import dev.muster.rules.source.LiveSources;
import dev.muster.serial.CompactType;
import dev.muster.state.Node;
import dev.muster.state.NodeEventBuilder;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.metrics.Counter;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.TimerService;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.functions.ProcessFunction;
import org.apache.flink.util.Collector;
import org.apache.flink.util.OutputTag;

/**
 * Routes the sources' updates, at parallelism 1.
 *
 * <p>It is the one place that sees all updates in order, so it also adds the two facts that a job cannot know by itself:
 * whether a node is draining, and whether the sources are up to date.
 */
final class Intake extends ProcessFunction<Update, Update> implements CheckpointedFunction {
    static final OutputTag<Pulse> PULSES = new OutputTag<>("pulses", CompactType.of(Pulse.class));
    static final OutputTag<Published> REJECTS = new OutputTag<>("rejects", Pipeline.RECORDS);

    private static final long serialVersionUID = 1L;

    private final Wiring wiring;

    private transient Set<String> draining;
    private transient ListState<String> storedDraining;
    private transient LiveSources sources;
    private transient Counter rejects;
    private transient RecordWriter writer;
    private transient long lastSeq;

    Intake(Wiring wiring) {
        this.wiring = wiring;
    }

    @Override
    public void initializeState(FunctionInitializationContext context) throws Exception {
        storedDraining =
                context.getOperatorStateStore().getListState(new ListStateDescriptor<>("draining-nodes", Types.STRING));
        draining = new HashSet<>();
        storedDraining.get().forEach(draining::add);
        writer = RowOutput.writer(context.getOperatorStateStore(), wiring);
    }

    @Override
    public void snapshotState(FunctionSnapshotContext context) throws Exception {
        storedDraining.update(List.copyOf(draining));
    }

    @Override
    public void open(OpenContext context) {
        sources =
                new LiveSources(wiring.liveSources(), wiring.policy(), wiring.live() ? System.currentTimeMillis() : 0);
        rejects = getRuntimeContext().getMetricGroup().addGroup("muster").counter("rejects");
    }

    @Override
    public void processElement(Update update, Context context, Collector<Update> toJobs) {
        long clock = context.timestamp();
        if (update.jobId() != null) {
            toJobs.collect(annotate(update, context.timerService()));
        } else if (update.node() != null) {
            Node node = update.node();
            if (node.draining() && !node.deleted()) {
                draining.add(node.id());
            } else {
                draining.remove(node.id());
            }
            context.output(
                    Outlets.TO_NODES,
                    NodeEventBuilder.builder()
                            .clock(clock)
                            .nodeId(node.id())
                            .node(node)
                            .build());
        } else if (update.devices() != null) {
            context.output(
                    Outlets.TO_NODES,
                    NodeEventBuilder.builder()
                            .clock(clock)
                            .nodeId(update.devices().node())
                            .sample(update.devices())
                            .build());
        } else if (update.pulse() != null) {
            if (wiring.live()) {
                sources.hear(update.pulse(), context.timerService().currentProcessingTime());
            }
            context.output(PULSES, update.pulse());
        } else if (update.reject() != null) {
            rejects.inc();
            lastSeq = WrittenRows.nextSeq(lastSeq, clock);
            context.output(REJECTS, writer.write(update.reject(), lastSeq, clock));
        }
    }

    private Update annotate(Update update, TimerService timers) {
        NativeUpdate asking = update.nativeUpdate();
        if (asking != null && !asking.drainingNodes().isEmpty()) {
            return Update.of(new NativeUpdate(
                    asking.format(),
                    asking.job(),
                    asking.payload(),
                    asking.drainingNodes().stream().filter(draining::contains).toList()));
        }
        Disruption request = update.disruption();
        if (request != null && wiring.live() && sources.state(timers.currentProcessingTime()) != SourceState.LIVE) {
            return Update.of(
                    new Disruption(request.request(), request.job(), request.group(), request.changes(), false));
        }
        return update;
    }
}
