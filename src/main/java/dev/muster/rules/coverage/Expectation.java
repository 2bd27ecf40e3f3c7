package dev.muster.rules.coverage;

import static java.util.Objects.requireNonNull;

import dev.muster.log.row.Absence;
import dev.muster.rules.TextOrder;
import dev.muster.state.cluster.Group;
import dev.muster.state.cluster.NodeStatus;
import dev.muster.state.cluster.TaskState;
import dev.muster.state.coverage.Placement;
import dev.muster.state.coverage.Site;
import dev.muster.state.job.Presence;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Whether a system or sysbatch job should run on a node.
 *
 * @param reason why it is not expected; null if it is
 * @param unmet the constraint or requirement behind that reason, for people
 * @param groups the groups that are expected, sorted
 * @param fitting the groups that would be if the node were in service
 */
record Expectation(@Nullable Absence reason, @Nullable String unmet, List<String> groups, List<String> fitting) {
    /**
     * {@code broken} names the groups whose task failed on this node and whose requirement the node no longer meets.
     * {@code failed} is whether a system job has failed here.
     */
    static Expectation of(Placement job, Site site, Presence presence, List<String> broken, boolean failed) {
        if (!wantsToRun(job)) {
            return not(job.launcher() && !job.stopped() ? Absence.PARENT_JOB : Absence.JOB_STOPPED);
        }
        if (!site.inPool()) {
            return not(Absence.OTHER_POOL);
        }
        Expectation suited = suited(job, site, presence, broken);
        if (!suited.expected()) {
            return suited;
        }
        if (site.status() != NodeStatus.READY) {
            return suited.but(Absence.NODE_DOWN);
        }
        if (site.draining()) {
            return suited.but(Absence.NODE_DRAINING);
        }
        // Making a node ineligible does not mend a failure, and the work that stays there still needs the job.
        if (!site.eligible()
                && !runsThere(presence)
                && !(failed && site.standing().busy())) {
            return suited.but(Absence.NODE_INELIGIBLE);
        }
        boolean late = job.launched() != null && site.joined() != null && site.joined() > job.launched();
        if (late && presence.isEmpty()) {
            return not(Absence.JOINED_LATER);
        }
        List<String> awake = suited.groups.stream()
                .filter(group -> !presence.paused.containsKey(group))
                .toList();
        return awake.isEmpty() ? not(Absence.PAUSED) : new Expectation(null, null, awake, awake);
    }

    /** A task that is stopping does not count: nothing will replace it on a node that takes no new work. */
    private static boolean runsThere(Presence presence) {
        return !presence.serving.isEmpty() || presence.newest.values().stream().anyMatch(TaskState::active);
    }

    static boolean wantsToRun(Placement job) {
        boolean scaledToZero = !job.groups().isEmpty() && job.groups().stream().allMatch(group -> group.count() == 0);
        return !job.stopped() && !job.launcher() && !scaledToZero;
    }

    /** The groups that the node suits, or else what rules out the first. */
    private static Expectation suited(Placement job, Site site, Presence presence, List<String> broken) {
        if (site.unmet() != null) {
            return unmetConstraint(site.unmet());
        }
        SortedSet<String> suited = new TreeSet<>(TextOrder.CODE_POINTS);
        if (job.groups().isEmpty()) {
            suited.addAll(presence.newest.isEmpty() ? Set.of(Group.DEFAULT) : presence.newest.keySet());
        }
        Expectation refusal = null;
        for (Group group : job.groups()) {
            if (group.count() > 0) {
                Optional<Expectation> ruledOut = ruledOut(
                        group, site, presence.newest.containsKey(group.name()) || broken.contains(group.name()));
                if (ruledOut.isEmpty()) {
                    suited.add(group.name());
                } else if (refusal == null) {
                    refusal = ruledOut.get();
                }
            }
        }
        return suited.isEmpty()
                ? requireNonNull(refusal)
                : new Expectation(null, null, List.copyOf(suited), List.copyOf(suited));
    }

    private static Optional<Expectation> ruledOut(Group group, Site site, boolean ranThere) {
        Optional<String> constraint =
                Optional.ofNullable(site.unmetConstraints().get(group.name()));
        // Requirements are ignored where the group has run: losing a driver or device is a fault, and must not make the
        // node count as unsuitable.
        if (constraint.isPresent() || ranThere) {
            return constraint.map(Expectation::unmetConstraint);
        }
        return Optional.ofNullable(site.unmetRequirements().get(group.name()))
                .map(unmet -> new Expectation(Requirements.absence(unmet), unmet.name(), List.of(), List.of()));
    }

    private static Expectation not(Absence reason) {
        return new Expectation(reason, null, List.of(), List.of());
    }

    private Expectation but(Absence outOfService) {
        return new Expectation(outOfService, null, List.of(), fitting);
    }

    private static Expectation unmetConstraint(String text) {
        return new Expectation(Absence.CONSTRAINT, text, List.of(), List.of());
    }

    boolean expected() {
        return reason == null;
    }

    /** Whether only the node's present state keeps the job off it. */
    boolean outOfService() {
        return reason != null && reason.outOfService();
    }

    /** Whether the node is of a kind that the job can run on. */
    boolean fits() {
        return expected() || outOfService() || reason == Absence.PAUSED;
    }
}
