package dev.muster.view.report;

import static java.util.Objects.requireNonNullElse;

import dev.muster.log.read.KnownNode;
import dev.muster.log.row.NodeRow;
import dev.muster.rules.SummaryText;
import dev.muster.state.cluster.NodeStatus;
import dev.muster.view.Display;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One node in one line.
 *
 * @param state such as {@code ready, draining}; empty if its scheduler reports no nodes
 * @param trouble whether it is not ready and has not been replaced, or has a driver that is unhealthy
 */
public record NodeSummary(
        String node,
        String name,
        String state,
        boolean trouble,
        @Nullable NodeRow details) {
    /** Every {@link #kind} of a node that its scheduler reports. */
    public static final List<String> KINDS = Stream.concat(
                    Stream.of(NodeStatus.values()).map(Display::label),
                    Stream.of("draining", "ineligible", "unhealthy", "replaced"))
            .toList();

    public static NodeSummary of(KnownNode node) {
        NodeRow row = node.row();
        if (row == null) {
            return new NodeSummary(node.id(), node.name(), "", false, null);
        }
        List<String> drivers = requireNonNullElse(row.unhealthyDrivers(), List.of());
        String state = Display.label(row.status())
                + (node.replaced()
                        ? ", replaced"
                        : row.draining() ? ", draining" : row.eligible() ? "" : ", ineligible")
                + (drivers.isEmpty() ? "" : ", unhealthy: " + SummaryText.list(drivers));
        boolean trouble = (row.status() != NodeStatus.READY && !node.replaced()) || !drivers.isEmpty();
        return new NodeSummary(node.id(), node.name(), state, trouble, row);
    }

    /** The state under which the overview counts it. */
    public String kind() {
        if (details == null) {
            return "known by their tasks";
        }
        if (details.replacedBy() != null) {
            return "replaced";
        }
        if (details.unhealthyDrivers() != null) {
            return "unhealthy";
        }
        if (trouble || !outOfService()) {
            return Display.label(details.status());
        }
        return details.draining() ? "draining" : "ineligible";
    }

    /** Whether it takes no new work, for whatever reason. */
    public boolean outOfService() {
        return trouble
                || (details != null && (details.draining() || !details.eligible() || details.replacedBy() != null));
    }
}
