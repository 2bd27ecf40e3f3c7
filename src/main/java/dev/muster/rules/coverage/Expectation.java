package dev.muster.rules.coverage;

import static java.util.Objects.requireNonNullElse;

import dev.muster.output.row.Absence;
import dev.muster.output.row.ClientStatus;
import dev.muster.rules.ClientStatusRule;
import dev.muster.rules.Counts;
import dev.muster.rules.SummaryText;
import dev.muster.rules.TextOrder;
import dev.muster.state.Group;
import dev.muster.state.JobStatus;
import dev.muster.state.JobType;
import dev.muster.state.Node;
import dev.muster.state.NodeStatus;
import dev.muster.state.Placement;
import dev.muster.state.Presence;
import dev.muster.state.TaskState;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Whether a system or sysbatch job should run on a node, and how it fares there.
 *
 * @param reason why it is not expected, or that it is expected and not placed
 * @param groups the groups that count, each with the state of its newest task; null where it has none
 */
record Expectation(boolean expected, @Nullable Absence reason, SortedMap<String, @Nullable TaskState> groups) {

    static Expectation of(Placement job, Node node, Presence presence) {
        List<String> suited = suitedGroups(job, node, presence);
        Absence reason = whyNot(job, node, presence, suited);
        SortedMap<String, @Nullable TaskState> groups = new TreeMap<>(TextOrder.CODE_POINTS);
        if (reason != null) {
            groups.putAll(presence.newest);
            return new Expectation(false, reason, groups);
        }
        suited.forEach(group -> groups.put(group, presence.newest.get(group)));
        return new Expectation(true, groups.containsValue(null) ? Absence.NOT_PLACED : null, groups);
    }

    private static List<String> suitedGroups(Placement job, Node node, Presence presence) {
        if (!Constraints.hold(job.constraints(), node)) {
            return List.of();
        }
        if (job.groups().isEmpty()) {
            return presence.newest.isEmpty() ? List.of(Group.DEFAULT) : List.copyOf(presence.newest.keySet());
        }
        return job.groups().stream()
                .filter(group -> group.count() > 0 && Constraints.hold(group.constraints(), node))
                .map(Group::name)
                .toList();
    }

    private static @Nullable Absence whyNot(Placement job, Node node, Presence presence, List<String> suited) {
        boolean scaledToZero = !job.groups().isEmpty() && job.groups().stream().allMatch(group -> group.count() == 0);
        if (job.stopped() || scaledToZero) {
            return Absence.JOB_STOPPED;
        }
        if (job.launcher()) {
            return Absence.PARENT_JOB;
        }
        if (job.pool() != null
                && !job.pool().equals("all")
                && !job.pool().equals(requireNonNullElse(node.pool(), "default"))) {
            return Absence.OTHER_POOL;
        }
        if (suited.isEmpty()) {
            return Absence.CONSTRAINT;
        }
        if (node.status() != NodeStatus.READY) {
            return Absence.NODE_DOWN;
        }
        if (node.draining()) {
            return Absence.NODE_DRAINING;
        }
        return node.eligible() || presence.active > 0 ? null : Absence.NODE_INELIGIBLE;
    }

    ClientStatus status() {
        Map<TaskState, Integer> tasks = new EnumMap<>(TaskState.class);
        groups.values().stream().filter(Objects::nonNull).forEach(state -> Counts.add(tasks, state, 1));
        return ClientStatusRule.of(groups.size(), tasks);
    }

    /** What is wrong, as a clause; null unless the {@code coverage} rule's condition is true. */
    @Nullable
    String problem(Placement job, Presence presence) {
        ClientStatus status = status();
        boolean sysbatch = job.type() == JobType.SYSBATCH;
        // A node that joins after a sysbatch job has ended was never meant to run it.
        boolean over =
                sysbatch && (status == ClientStatus.COMPLETE || (job.status() == JobStatus.DEAD && presence.isEmpty()));
        if (!expected || status == ClientStatus.RUNNING || over) {
            return null;
        }
        List<String> clauses = new ArrayList<>();
        groups.forEach((group, state) -> {
            if (state != TaskState.RUNNING && !(sysbatch && state == TaskState.SUCCEEDED)) {
                clauses.add((groups.size() == 1 ? "it " : "group " + group + " ") + describe(state));
            }
        });
        return SummaryText.list(clauses);
    }

    private static String describe(@Nullable TaskState state) {
        if (state == null) {
            return "is not placed there";
        }
        return switch (state) {
            case PENDING, STARTING -> "has not started";
            case RUNNING, STOPPING, KILLED -> "is " + state;
            case UNKNOWN -> "is in an unknown state";
            case SUCCEEDED -> "exited";
            case FAILED -> "failed";
            case LOST -> "was lost";
        };
    }
}
