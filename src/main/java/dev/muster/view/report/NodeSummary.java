package dev.muster.view.report;

import dev.muster.log.read.KnownNode;
import dev.muster.log.row.NodeRow;
import dev.muster.state.cluster.NodeStatus;
import dev.muster.view.Display;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One node in one line.
 *
 * @param state such as {@code ready, draining}; empty if its scheduler reports no nodes
 * @param trouble whether it is not ready
 */
public record NodeSummary(
        String node,
        String name,
        String state,
        boolean trouble,
        @Nullable NodeRow details) {
    /** Every {@link #kind} of a node that its scheduler reports. */
    public static final List<String> KINDS = Stream.concat(
                    Stream.of(NodeStatus.values()).map(Display::label), Stream.of("draining", "ineligible"))
            .toList();

    public static NodeSummary of(KnownNode node) {
        NodeRow row = node.row();
        if (row == null) {
            return new NodeSummary(node.id(), node.name(), "", false, null);
        }
        String state =
                Display.label(row.status()) + (row.draining() ? ", draining" : row.eligible() ? "" : ", ineligible");
        return new NodeSummary(node.id(), node.name(), state, row.status() != NodeStatus.READY, row);
    }

    /** The state under which the overview counts it. */
    public String kind() {
        if (details == null) {
            return "known by their tasks";
        }
        if (trouble || !outOfService()) {
            return Display.label(details.status());
        }
        return details.draining() ? "draining" : "ineligible";
    }

    /** Whether it takes no new work, for whatever reason. */
    public boolean outOfService() {
        return trouble || (details != null && (details.draining() || !details.eligible()));
    }
}
