package dev.muster.rules;

import dev.muster.log.row.Needs;
import dev.muster.log.row.NodeSpecRow;
import dev.muster.state.cluster.Constraint;
import dev.muster.state.cluster.Group;
import dev.muster.state.cluster.Job;
import dev.muster.state.cluster.JobType;
import dev.muster.state.cluster.Node;
import dev.muster.state.cluster.Requirement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Extracts what services require and what nodes offer into the output, for the drain check's capacity search.
 *
 * <p>Oversized data is omitted, not truncated: a partial list of constraints would admit nodes that do not fit.
 */
public final class PlacementFacts {
    /** With these limits a record stays below Kafka's default of 1 MB, even if every character needs an escape. */
    private static final int MAX_CHARS_OF_JOB = 20_000;

    private static final int MAX_CHARS_OF_NODE = 100_000;

    /** Estimated JSON overhead per string: field name and punctuation. */
    private static final int CHARS_AROUND_TEXT = 16;

    private PlacementFacts() {}

    /** Null unless the job is a service whose needs are known. Requests for devices are left out. */
    public static @Nullable Needs of(Job job) {
        if (job.type() != JobType.SERVICE || job.groups().isEmpty()) {
            return null;
        }
        Map<String, Needs.OfGroup> groups = new HashMap<>();
        long chars = chars(job.datacenters()) + constraintChars(job.constraints());
        for (Group group : job.groups()) {
            if (group.resources() == null) {
                return null;
            }
            List<Requirement> requires = new ArrayList<>();
            for (Requirement requirement : group.requirements()) {
                if (requirement.kind() != Requirement.Kind.DEVICE) {
                    requires.add(Requirement.of(requirement.kind(), requirement.name()));
                    chars += chars(requirement.name());
                }
            }
            chars += chars(group.name())
                    + constraintChars(group.constraints())
                    + chars(group.resources().ports());
            groups.put(group.name(), new Needs.OfGroup(group.constraints(), requires, group.resources()));
        }
        return chars > MAX_CHARS_OF_JOB ? null : new Needs(job.datacenters(), job.pool(), job.constraints(), groups);
    }

    /** Null unless what the node offers is known. */
    public static @Nullable NodeSpecRow of(Node node) {
        long chars = chars(node.attributes().keySet()) + chars(node.attributes().values());
        for (List<String> names : node.capabilities().values()) {
            chars += chars(names);
        }
        return node.capacity() == null || chars + chars(node.capacity().ports()) > MAX_CHARS_OF_NODE
                ? null
                : new NodeSpecRow(node.id(), node.attributes(), node.capabilities(), node.capacity());
    }

    private static long constraintChars(List<Constraint> constraints) {
        long chars = 0;
        for (Constraint constraint : constraints) {
            chars += chars(constraint.attribute()) + chars(constraint.operator()) + chars(constraint.value());
        }
        return chars;
    }

    private static long chars(Collection<String> texts) {
        long chars = 0;
        for (String text : texts) {
            chars += chars(text);
        }
        return chars;
    }

    private static long chars(String text) {
        return (long) text.length() + CHARS_AROUND_TEXT;
    }
}
