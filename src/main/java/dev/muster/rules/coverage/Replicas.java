package dev.muster.rules.coverage;

import static dev.muster.log.row.SystemGroupStats.has;

import dev.muster.log.row.SystemGroupStats;
import dev.muster.rules.Policy;
import dev.muster.state.SmallMap;
import dev.muster.state.cluster.Group;
import dev.muster.state.cluster.JobType;
import dev.muster.state.cluster.NodeStatus;
import dev.muster.state.cluster.Reason;
import dev.muster.state.cluster.TaskState;
import dev.muster.state.coverage.Placement;
import dev.muster.state.coverage.Replica;
import dev.muster.state.coverage.Replica.State;
import dev.muster.state.coverage.Site;
import dev.muster.state.job.Presence;
import dev.muster.state.node.NodeStanding;
import dev.muster.state.violation.Rule;
import dev.muster.state.violation.Subject;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Works out the state of each group of a system job on one node. */
record Replicas(Placement job, Site site, Presence presence, Expectation expectation, Policy policy, long now) {

    /** @param updateExcuse by group, until when a rolling update excuses it here */
    Map<String, Replica> following(Map<String, Replica> before, ToLongFunction<String> updateExcuse) {
        if (job.type() != JobType.SYSTEM
                || !Expectation.wantsToRun(job)
                || site.standing().replaced()) {
            return Map.of();
        }
        List<String> wanted = job.groups().isEmpty()
                ? List.of(SystemGroupStats.WHOLE_JOB)
                : job.groups().stream()
                        .filter(group -> group.count() > 0)
                        .map(Group::name)
                        .toList();
        Map<String, Replica> replicas = new SmallMap<>();
        for (String group : wanted) {
            boolean fits = (job.groups().isEmpty()
                            ? !expectation.fitting().isEmpty()
                            : expectation.fitting().contains(group))
                    && !has(presence.paused, group);
            if (fits || serves(group)) {
                replicas.put(group, next(group, fits, before.get(group), updateExcuse.applyAsLong(group)));
            }
        }
        return replicas;
    }

    private Replica next(String group, boolean fits, @Nullable Replica before, long updateExcuse) {
        State settled = withoutExcuse(group, fits);
        boolean crashed = crashed(group);
        boolean drainedOff = settled == State.DRAINED && !presence.isEmpty();
        boolean tried = serves(group) || crashed || presence.ranUnseen || presence.newest.containsValue(TaskState.LOST);
        Long millisToServe = presence.millisToServe.get(group);
        if (drainedOff || (settled != State.MISSING && settled != State.DRAINED)) {
            return new Replica(settled, tried, millisToServe);
        }

        State begins = before == null ? State.JOINING : graceAfter(before.state(), settled);
        State grace = begins != null || before == null ? begins : before.grace();
        long graceSince = begins != null || before == null ? now : before.graceSince();
        long graceEnds = graceSince + graceMillis(group);
        State running = crashed || graceEnds <= now ? null : grace;
        List<Replica.Lapse> lapses = lapses(settled, running, graceEnds, updateExcuse);
        if (lapses.isEmpty()) {
            return new Replica(settled, tried, millisToServe);
        }
        Replica.Lapse first = lapses.get(0);
        return new Replica(
                first.from(), running, running == null ? 0 : graceSince, first.time(), tried, millisToServe, lapses);
    }

    /** The states that its excuses take it through. A joining node's grace goes before an update, and any other after. */
    private List<Replica.Lapse> lapses(State settled, @Nullable State grace, long graceEnds, long updateEnds) {
        if (updateEnds <= now) {
            return grace == null ? List.of() : List.of(new Replica.Lapse(graceEnds, grace, settled));
        }
        Replica.Lapse update = new Replica.Lapse(updateEnds, State.UPDATING, settled);
        if (grace == State.JOINING) {
            return updateEnds > graceEnds
                    ? List.of(new Replica.Lapse(graceEnds, grace, State.UPDATING), update)
                    : List.of(new Replica.Lapse(graceEnds, grace, settled));
        }
        return grace != null && graceEnds > updateEnds
                ? List.of(
                        new Replica.Lapse(updateEnds, State.UPDATING, grace),
                        new Replica.Lapse(graceEnds, grace, settled))
                : List.of(update);
    }

    private State withoutExcuse(String group, boolean fits) {
        if (serves(group)) {
            return fits && !site.retiring() ? State.SERVING : State.SURPLUS;
        }
        if (site.retiring()) {
            return expectation.expected() && crashed(group) ? State.CRASHED_RETIRING : State.RETIRING;
        }
        if (isDown()) {
            NodeStanding standing = site.standing();
            return !standing.switchedOff() ? State.LOST : standing.overdue() ? State.OVERDUE : State.SHUT_DOWN;
        }
        return expectation.expected() || (site.eligible() && !site.draining()) ? State.MISSING : State.DRAINED;
    }

    /** The grace that begins when a node comes back into service; null if none does. */
    private static @Nullable State graceAfter(State before, State after) {
        if (after != State.MISSING) {
            return null;
        }
        return switch (before) {
            case LOST, RETIRING, CRASHED_RETIRING -> State.RETURNING;
            case DRAINED, SHUT_DOWN, OVERDUE -> State.RESUMING;
            case SERVING, SURPLUS, JOINING, RETURNING, RESUMING, UPDATING, MISSING -> null;
        };
    }

    /** The tasks of a dead node serve on paper until they are reported lost. */
    private boolean serves(String group) {
        return !isDown() && has(presence.serving, group);
    }

    private boolean isDown() {
        return site.status() == NodeStatus.DOWN || site.status() == NodeStatus.DISCONNECTED;
    }

    private boolean crashed(String group) {
        Predicate<String> own = name -> job.groups().isEmpty() || name.equals(group);
        return presence.newest.entrySet().stream()
                        .anyMatch(task -> own.test(task.getKey())
                                && (task.getValue() == TaskState.FAILED || task.getValue() == TaskState.SUCCEEDED))
                || presence.outages.entrySet().stream()
                        .anyMatch(outage ->
                                own.test(outage.getKey()) && outage.getValue().cause() == Reason.FAILURE);
    }

    private long graceMillis(String group) {
        Subject subject = Subject.of(job.id()).group(group).build();
        return policy.settings(Rule.AVAILABILITY, subject, job.meta()).grace().toMillis();
    }
}
