package dev.muster.rules.coverage;

import static java.util.Objects.requireNonNullElse;

import dev.muster.rules.ClientStatusRule;
import dev.muster.rules.SummaryText;
import dev.muster.state.cluster.Constraint;
import dev.muster.state.cluster.Group;
import dev.muster.state.cluster.Node;
import dev.muster.state.cluster.Requirement;
import dev.muster.state.coverage.Placement;
import dev.muster.state.coverage.Site;
import dev.muster.state.coverage.SiteBuilder;
import dev.muster.state.node.NodeStanding;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Matches the constraints and requirements of a system or sysbatch job against nodes. */
public final class Sites {
    private Sites() {}

    /** Whether two placements differ in a field that decides which nodes match. */
    static boolean needsDiffer(Placement one, Placement other) {
        return !one.groups().equals(other.groups())
                || !one.datacenters().equals(other.datacenters())
                || !Objects.equals(one.pool(), other.pool())
                || !one.constraints().equals(other.constraints());
    }

    /** The sites of the nodes that are in the job's datacenters. */
    public static List<Site> of(Placement job, Collection<Node> nodes, Map<String, NodeStanding> standings) {
        return nodes.stream()
                .filter(node -> isReported(job, node))
                .map(node -> of(job, node, standings.get(node.id())))
                .toList();
    }

    static Site of(Placement job, Node node, @Nullable NodeStanding standing) {
        Map<String, String> constraints = new HashMap<>();
        Map<String, Requirement> requirements = new HashMap<>();
        for (Group group : job.groups()) {
            firstUnmet(group.constraints(), node).ifPresent(unmet -> constraints.put(group.name(), unmet));
            Requirements.firstUnmet(group.requirements(), node)
                    .ifPresent(unmet -> requirements.put(
                            group.name(), Requirement.of(unmet.kind(), SummaryText.cut(unmet.name()))));
        }
        return SiteBuilder.builder()
                .node(node.id())
                .nodeName(node.name())
                .gone(!isReported(job, node))
                .status(node.status())
                .eligible(node.eligible())
                .draining(node.draining())
                .retiring(node.retiring())
                .standing(standing)
                .joined(node.joined())
                .inPool(ClientStatusRule.inPool(job.pool(), node.pool()))
                .unmet(firstUnmet(job.constraints(), node).orElse(null))
                .unmetConstraints(constraints)
                .unmetRequirements(requirements)
                .build();
    }

    private static boolean isReported(Placement job, Node node) {
        return !node.deleted()
                && ClientStatusRule.inDatacenters(job.datacenters(), requireNonNullElse(node.datacenter(), ""));
    }

    private static Optional<String> firstUnmet(List<Constraint> constraints, Node node) {
        return Constraints.firstUnmet(constraints, node).map(unmet -> SummaryText.cut(text(unmet)));
    }

    static String text(Constraint constraint) {
        return String.join(" ", constraint.attribute(), constraint.operator(), constraint.value())
                .strip();
    }
}
