package dev.muster.rules.coverage;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.log.row.Absence;
import dev.muster.log.row.ClientStatus;
import dev.muster.log.row.ClientStatusRow;
import dev.muster.rules.ClientStatusRule;
import dev.muster.rules.Counts;
import dev.muster.rules.Policy;
import dev.muster.rules.RuleContext;
import dev.muster.rules.ServiceStatus;
import dev.muster.rules.SummaryText;
import dev.muster.rules.ViolationLifecycle;
import dev.muster.state.cluster.Group;
import dev.muster.state.cluster.JobStatus;
import dev.muster.state.cluster.JobType;
import dev.muster.state.cluster.PlacementFailure;
import dev.muster.state.cluster.Reason;
import dev.muster.state.cluster.TaskState;
import dev.muster.state.coverage.CoverageCell;
import dev.muster.state.coverage.CoverageCellBuilder;
import dev.muster.state.coverage.Placement;
import dev.muster.state.coverage.Site;
import dev.muster.state.job.Explanation;
import dev.muster.state.job.Outage;
import dev.muster.state.job.Presence;
import dev.muster.state.violation.Rule;
import dev.muster.state.violation.Subject;
import dev.muster.state.violation.SubjectBuilder;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Computes the status of a system or sysbatch job on one node. */
final class NodeCoverage {
    private final Placement job;
    private final Site site;
    private final Presence presence;
    private final List<Group> broken;
    private final boolean failed;
    private final Expectation expectation;

    /** The expected groups that neither serve nor have completed their work. */
    private final List<String> missing;

    NodeCoverage(Placement job, Site site, Presence presence, @Nullable CoverageCell before) {
        this.job = job;
        this.site = site;
        this.presence = presence;
        // While the alert fires, carry the failure over, so that garbage collection of the failed task does not
        // resolve it.
        boolean firing = before != null && ViolationLifecycle.firing(before.episode());
        List<Group> known = firing ? requireNonNullElse(requireNonNull(before).broken(), List.of()) : List.of();
        this.broken = job.groups().stream()
                .filter(group -> known.contains(group)
                        || presence.newest.get(group.name()) == TaskState.FAILED
                        || presence.newest.get(group.name()) == TaskState.LOST)
                .filter(group -> site.unmetRequirements().containsKey(group.name()))
                .toList();
        this.failed = job.type() == JobType.SYSTEM
                && (presence.newest.values().stream().anyMatch(TaskState::ended)
                        || (firing && requireNonNull(before).failed()));
        this.expectation = Expectation.of(
                job, site, presence, broken.stream().map(Group::name).toList(), failed);
        this.missing =
                expectation.groups().stream().filter(group -> !covers(group)).toList();
    }

    private boolean covers(String group) {
        if (job.type() == JobType.SYSTEM) {
            return presence.serving.containsKey(group);
        }
        // A running sysbatch task covers its node even if it does not serve, as when one of its processes has finished.
        TaskState state = presence.newest.get(group);
        return state == TaskState.SUCCEEDED || (state == TaskState.RUNNING && !presence.notStarted.containsKey(group));
    }

    private boolean covered() {
        return expectation.expected() && missing.isEmpty();
    }

    private ClientStatus status() {
        Collection<String> groups = expectation.expected() ? expectation.groups() : presence.newest.keySet();
        Map<TaskState, Integer> tasks = new EnumMap<>(TaskState.class);
        groups.stream()
                .map(presence.newest::get)
                .filter(Objects::nonNull)
                .forEach(state -> Counts.add(tasks, state, 1));
        return ClientStatusRule.of(groups.size(), tasks);
    }

    ClientStatusRow row() {
        boolean placed = presence.newest.keySet().containsAll(expectation.groups());
        Explanation why = missing.stream()
                .map(this::explain)
                .min(Explanation.MOST_TELLING_FIRST)
                .orElse(null);
        return ServiceStatus.row(job.id(), site.node(), presence, why)
                .nodeName(site.nodeName())
                .status(status())
                .expected(expectation.expected())
                .reason(placed ? expectation.reason() : Absence.NOT_PLACED)
                .unmet(expectation.unmet())
                .covered(expectation.expected() ? covered() : null)
                .uiStatus(ClientStatusRule.asInNomad(
                        job.status(),
                        job.specVersion(),
                        Math.max(1, job.groups().size()),
                        presence.allocations))
                .build();
    }

    /** The updated cell. The caller sets its episode. */
    CoverageCellBuilder cell(@Nullable CoverageCell before, Policy policy, long now) {
        boolean sysbatch = job.type() == JobType.SYSBATCH;
        // A sysbatch job is placed once, so a node that was out of service then, or is new, never gets it.
        boolean passedOver = sysbatch
                && presence.isEmpty()
                && (expectation.outOfService()
                        || (before != null
                                && before.passedOver() != null
                                && before.passedOver().equals(job.launched())));
        boolean over = sysbatch && job.status() == JobStatus.DEAD && presence.isEmpty();
        Subject subject =
                Subject.of(job.id()).node(site.node()).nodeName(site.nodeName()).build();
        CoverageCellBuilder cell = CoverageCellBuilder.builder()
                .subject(subject)
                .counted(expectation.expected() ? status().toString() : null)
                .covered(covered())
                .fits(expectation.fits())
                .broken(broken.isEmpty() ? null : broken)
                .failed(failed && !missing.isEmpty())
                .passedOver(passedOver ? job.launched() : null);
        Map<String, Long> earlier = before == null ? Map.of() : requireNonNullElse(before.missingSince(), Map.of());
        cell.replicas(new Replicas(job, site, presence, expectation, policy, now)
                .following(
                        before == null ? Map.of() : before.replicas(),
                        group -> missing.stream()
                                .filter(name -> job.groups().isEmpty() || name.equals(group))
                                .mapToLong(name -> excusedUntil(subject, name, earlier.getOrDefault(name, now), policy))
                                .min()
                                .orElse(0)));
        if (missing.isEmpty() || passedOver || over) {
            // Keep missingSince while the node is out of service, or each drain would restart the update grace of a
            // task that is still down.
            boolean stillDown = expectation.outOfService()
                    && !earlier.isEmpty()
                    && presence.outages.keySet().containsAll(earlier.keySet());
            return cell.missingSince(stillDown ? earlier : null);
        }

        Map<String, Long> missingSince = new HashMap<>();
        long excusedUntil = RuleContext.NEVER;
        for (String group : missing) {
            long since = earlier.getOrDefault(group, now);
            missingSince.put(group, since);
            excusedUntil = Math.min(excusedUntil, excusedUntil(subject, group, since, policy));
        }
        return cell.missingSince(missingSince)
                .excusedUntil(excusedUntil)
                .problem(problem(now))
                .task(missing.stream()
                        .flatMap(group -> Stream.ofNullable(explain(group).task()))
                        .findFirst()
                        .orElse(null));
    }

    private long excusedUntil(Subject subject, String name, long since, Policy policy) {
        if (!presence.outages.getOrDefault(name, Outage.added(since)).excusedBy(job.phase(name))) {
            return 0;
        }
        Subject ofGroup = SubjectBuilder.builder(subject).group(name).build();
        return since + policy.settings(Rule.AVAILABILITY, ofGroup, job.meta()).updateGraceMillis(job.group(name));
    }

    private String problem(long now) {
        return SummaryText.list(missing.stream()
                        .map(this::explain)
                        .map(why -> (expectation.groups().size() == 1 ? "it " : "group " + why.group() + " ")
                                + describe(why.group(), why.crashed())
                                + SummaryText.aside(why.message(), SummaryText.nextTry(why.nextTry(), now)))
                        .toList())
                + SummaryText.failingChecks(presence.failingChecks.keySet());
    }

    /** What the group's task here says or, if it has none, what the scheduler says about placing one. */
    private Explanation explain(String group) {
        if (!presence.newest.containsKey(group)) {
            return new Explanation(group, PlacementFailure.find(job.failures(), group, site.node()), null, false, null);
        }
        return presence.explanations.keySet().stream()
                .filter(explanation -> explanation.group().equals(group))
                .min(Explanation.MOST_TELLING_FIRST)
                .orElseGet(() -> new Explanation(group, null, null, false, null));
    }

    private String describe(String group, boolean crashed) {
        TaskState state = presence.newest.get(group);
        if (state == null) {
            return "is not placed there";
        }
        Outage outage = presence.outages.get(group);
        boolean faulty = crashed || (outage != null && outage.cause() == Reason.FAILURE);
        return switch (state) {
            case PENDING, STARTING -> faulty ? "crashed and has not come back" : "has not started";
            case RUNNING -> {
                if (!presence.failingChecks.isEmpty()) {
                    yield "does not serve";
                }
                yield faulty ? "crashed or is unhealthy, and does not serve" : "does not serve yet";
            }
            case STOPPING, KILLED -> "is " + state;
            case UNKNOWN -> "is in an unknown state";
            case SUCCEEDED -> "exited";
            case FAILED -> "failed";
            case LOST -> "was lost";
        };
    }
}
