package dev.muster.job;

import dev.muster.input.update.SourceStatus;
import dev.muster.input.update.Update;
import dev.muster.rules.sla.SlaLogic;
import dev.muster.runtime.OperatorContext;
import dev.muster.serial.CompactType;
import dev.muster.state.cluster.Node;
import dev.muster.state.node.NodeEventBuilder;
import org.apache.flink.streaming.api.functions.ProcessFunction;
import org.apache.flink.util.Collector;
import org.apache.flink.util.OutputTag;

/**
 * Sends a job's update to the subtask that owns the job, copies node updates to all subtasks, and sets the source's
 * reports aside. It is chained to a source.
 *
 * <p>A broadcast stream would race with the jobs' updates. Copies in the same stream keep their place among them, so a
 * replay gives the same result at any parallelism.
 */
final class Router extends ProcessFunction<Update, Addressed> {
    static final OutputTag<SourceStatus> REPORTS =
            new OutputTag<>("reports-of-sources", CompactType.of(SourceStatus.class));

    private static final long serialVersionUID = 1L;

    private final int subtasks;

    /** Whether the source is a parallel reader. Those send a watermark of their own before their first update. */
    private transient boolean races;

    Router(int subtasks) {
        this.subtasks = subtasks;
    }

    @Override
    public void processElement(Update update, Context context, Collector<Addressed> out) {
        String job = update.jobKey();
        Node node = update.node();
        if (job != null) {
            out.collect(Addressed.toOwner(job, update).racing(races));
        } else if (node != null) {
            context.output(
                    OperatorContext.TO_NODES,
                    nodeEvent(node.id(), context).node(node).build());
            toAll(Update.of(NodeDirectory.summary(node)), out);
        } else if (update.devices() != null) {
            context.output(
                    OperatorContext.TO_NODES,
                    nodeEvent(update.devices().node(), context)
                            .sample(update.devices())
                            .build());
        } else if (update.window() != null) {
            SlaLogic.events(update.window(), context.timestamp())
                    .forEach(event -> context.output(OperatorContext.TO_SLA, event));
        } else if (update.readerWatermark() != null) {
            races = true;
            toAll(update, out);
        } else if (update.sourceStatus() != null) {
            context.output(REPORTS, update.sourceStatus());
        } else {
            out.collect(Addressed.toSubtask(0, update));
        }
    }

    private NodeEventBuilder nodeEvent(String node, Context context) {
        return NodeEventBuilder.builder().clock(context.timestamp()).nodeId(node);
    }

    private void toAll(Update update, Collector<Addressed> out) {
        for (int index = 0; index < subtasks; index++) {
            out.collect(Addressed.toSubtask(index, update).racing(races));
        }
    }
}
