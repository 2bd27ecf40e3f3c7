package dev.muster.view.history;

import static java.util.Objects.requireNonNullElse;

import dev.muster.log.read.ChangeLog;
import dev.muster.log.row.NodeRow;
import dev.muster.log.row.Row;
import dev.muster.log.row.StreamName;
import dev.muster.rules.SummaryText;
import dev.muster.state.cluster.NodeStatus;
import dev.muster.view.Display;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The changes of the nodes' status, drains, eligibility and drivers. */
final class NodeEvents implements RowEvents {
    private final Focus focus;

    /** The nodes that had the job in focus at one of their events. The end of a drain, which finds it gone, counts too. */
    private final Set<String> hosts = new HashSet<>();

    NodeEvents(Focus focus) {
        this.focus = focus;
    }

    @Override
    public Kind kind() {
        return Kind.NODE;
    }

    @Override
    public ChangeLog.Watch watch() {
        return ChangeLog.Watch.of(
                StreamName.NODE_STATUS,
                focus.clusterKeys(),
                "status",
                "draining",
                "eligible",
                "retiring",
                "replacedBy",
                "unhealthyDrivers");
    }

    @Override
    public Optional<EventBuilder> event(@Nullable Row before, @Nullable Row after) {
        NodeRow old = (NodeRow) before;
        NodeRow node = after == null ? old : (NodeRow) after;
        if (node == null || !concerns(old, node)) {
            return Optional.empty();
        }
        List<String> words = old == null
                ? List.of(ADDED, Display.label(node.status()))
                : after == null ? List.of("removed") : changes(old, node);
        return words.stream()
                .findFirst()
                .map(event -> EventBuilder.builder()
                        .event(event)
                        .node(node.node())
                        .nodeName(node.name())
                        .subject(requireNonNullElse(node.name(), node.node()))
                        .summary(summary(words, node)));
    }

    private boolean concerns(@Nullable NodeRow old, NodeRow node) {
        if (focus.node() != null || focus.job() == null) {
            return focus.isNode(node.node(), node.name());
        }
        String job = focus.job().toString();
        if (old != null && (old.jobs().contains(job) || node.jobs().contains(job))) {
            hosts.add(node.node());
        }
        return hosts.contains(node.node());
    }

    /** A word for each thing that has changed, the gravest first. */
    private static List<String> changes(NodeRow old, NodeRow node) {
        List<String> words = new ArrayList<>();
        if (old.status() != node.status()) {
            words.add(Display.label(node.status()));
        }
        if (old.draining() != node.draining()) {
            words.add(node.draining() ? "draining" : "drain-ended");
        }
        if (old.eligible() != node.eligible()) {
            words.add(node.eligible() ? "eligible" : "ineligible");
        }
        if (old.retiring() == null && node.retiring() != null) {
            words.add("retiring");
        }
        if (old.replacedBy() == null && node.replacedBy() != null) {
            words.add("replaced");
        }
        // Only a ready node has its drivers judged, so going down does not heal them.
        if (node.status() == NodeStatus.READY && !Objects.equals(old.unhealthyDrivers(), node.unhealthyDrivers())) {
            words.add(node.unhealthyDrivers() == null ? "healthy" : "unhealthy");
        }
        return words;
    }

    private static @Nullable String summary(List<String> words, NodeRow node) {
        List<String> details = new ArrayList<>(words.subList(1, words.size()));
        if (node.unhealthyDrivers() != null) {
            details.add("unhealthy drivers: " + SummaryText.list(node.unhealthyDrivers()));
        }
        return details.isEmpty() ? null : String.join(", ", details);
    }
}
