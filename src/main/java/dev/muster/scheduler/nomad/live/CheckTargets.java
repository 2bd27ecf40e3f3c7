package dev.muster.scheduler.nomad.live;

import dev.muster.log.row.UnknownChecks;
import dev.muster.scheduler.nomad.Allocation;
import dev.muster.scheduler.nomad.CheckReport;
import dev.muster.scheduler.nomad.GroupChecks;
import dev.muster.scheduler.nomad.JobChanges;
import dev.muster.scheduler.nomad.JobSpec;
import dev.muster.scheduler.nomad.Processes;
import dev.muster.state.cluster.Checks;
import dev.muster.state.cluster.JobId;
import dev.muster.state.cluster.TaskState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Follows the updates that the source emits, to know whose checks to poll, and turns the results into updates.
 *
 * <p>Only the reader's thread changes it, so a result that arrives after its task has restarted is known to be stale.
 * Nothing here is checkpointed: the results are in the jobs' state, and a restored source lists and polls anew.
 */
final class CheckTargets {
    private final boolean pollsNomad;
    private final boolean pollsConsul;
    private final Consumer<CheckTarget> schedule;
    private final Map<JobId, TrackedJob> jobs = new HashMap<>();
    private final Set<CheckTarget> inConsul = ConcurrentHashMap.newKeySet();
    private final Set<CheckTarget> unknown = new HashSet<>();
    private @Nullable String problem;

    private static final class TrackedJob {
        final Map<String, LastReport> allocations = new HashMap<>();

        /** Allocations that a resumed stream delivered before a listing supplied the job's spec. */
        final List<Allocation> awaitingSpec = new ArrayList<>();

        @Nullable
        JobSpec spec;

        long version;
    }

    /** What matters of an allocation's last report. {@code declared} is of the version that it runs. */
    private record LastReport(
            long version,
            @Nullable String evaluation,
            boolean mainUp,
            @Nullable Instant started,
            boolean healthy,
            @Nullable GroupChecks declared,
            @Nullable CheckTarget target) {}

    /** {@code schedule} gets each new target whose checks run in Nomad. */
    CheckTargets(boolean pollsNomad, boolean pollsConsul, Consumer<CheckTarget> schedule) {
        this.pollsNomad = pollsNomad;
        this.pollsConsul = pollsConsul;
        this.schedule = schedule;
    }

    /** The targets to look for in Consul. Any thread may ask. */
    List<CheckTarget> inConsul() {
        return List.copyOf(inConsul);
    }

    @Nullable
    UnknownChecks unknown() {
        problem = unknown.isEmpty() ? null : problem;
        return unknown.isEmpty() ? null : new UnknownChecks(unknown.size(), problem);
    }

    /** Updates the job's poll targets, and attaches their current check reports to the changes. */
    JobChanges follow(JobChanges changes) {
        if (!pollsNomad && !pollsConsul) {
            return changes;
        }
        TrackedJob job = jobs.computeIfAbsent(changes.id(), id -> new TrackedJob());
        if (changes.version() >= job.version && changes.removed()) {
            jobs.remove(changes.id());
            job.allocations.values().forEach(previous -> retire(previous.target()));
            return changes;
        }
        if (changes.version() >= job.version && changes.job() != null) {
            job.spec = changes.job();
            job.version = changes.version();
        }
        job.awaitingSpec.addAll(changes.allocations());
        JobSpec spec = job.spec;
        if (spec == null) {
            return changes.with(changes.allocations().stream()
                    .map(allocation -> CheckReport.unknown(allocation.id()))
                    .toList());
        }
        Map<String, CheckReport> reports = new LinkedHashMap<>();
        for (Allocation allocation : spec.type().runsToCompletion() ? List.<Allocation>of() : job.awaitingSpec) {
            LastReport previous = job.allocations.get(allocation.id());
            if (previous == null || allocation.version() >= previous.version()) {
                previous = next(changes.id(), spec, allocation, previous);
                job.allocations.put(allocation.id(), previous);
            }
            CheckTarget target = previous.target();
            reports.compute(allocation.id(), (id, old) -> target == null ? null : target.report);
        }
        job.awaitingSpec.clear();
        if (changes.completeTo() != null) {
            dropUnlisted(job, changes.allocations(), changes.completeTo());
        }
        return changes.with(List.copyOf(reports.values()));
    }

    private LastReport next(JobId job, JobSpec spec, Allocation allocation, @Nullable LastReport previous) {
        Processes processes = allocation.processes();
        GroupChecks declared = declared(spec, allocation, previous);
        boolean healthy = Boolean.TRUE.equals(allocation.healthy());
        boolean startSeen =
                previous != null && (!previous.mainUp() || !Objects.equals(previous.started(), processes.started()));
        boolean inNomad = declared != null && !declared.consul();
        boolean polled = inNomad ? pollsNomad : pollsConsul;

        CheckTarget last = previous == null ? null : previous.target();
        CheckTarget target = null;
        if (polled && allocation.state() == TaskState.RUNNING && processes.mainUp() && allocation.node() != null) {
            CheckReport report = last == null ? CheckReport.unknown(allocation.id()) : last.report;
            report = startSeen ? CheckReport.starting(allocation.id()) : report;
            if (previous != null && healthy && !previous.healthy() && declared != null && declared.gateDeployments()) {
                report = report.passedInDeployment();
            }
            target = last != null && !startSeen && Objects.equals(last.declared, declared)
                    ? last
                    : register(new CheckTarget(job, allocation.node(), processes.started(), declared, report), inNomad);
            record(target, report);
        }
        if (last != target) {
            retire(last);
        }
        return new LastReport(
                allocation.version(),
                allocation.evaluation(),
                processes.mainUp(),
                processes.started(),
                healthy,
                declared,
                target);
    }

    /** The checks of the job version that the allocation runs. That changes only with its evaluation. */
    private static @Nullable GroupChecks declared(JobSpec spec, Allocation allocation, @Nullable LastReport previous) {
        boolean older = allocation.jobVersion() != null && allocation.jobVersion() != spec.specVersion();
        if (previous != null && Objects.equals(previous.evaluation(), allocation.evaluation())) {
            return previous.declared();
        }
        return spec.checks().stream()
                .filter(checks -> checks.group().equals(allocation.group()))
                .findFirst()
                .map(checks -> older ? checks.ofAnotherVersion() : checks)
                .orElse(null);
    }

    private CheckTarget register(CheckTarget target, boolean inNomad) {
        if (inNomad) {
            schedule.accept(target);
        } else {
            inConsul.add(target);
        }
        return target;
    }

    private void dropUnlisted(TrackedJob job, List<Allocation> listed, long completeTo) {
        Set<String> ids = listed.stream().map(Allocation::id).collect(Collectors.toSet());
        job.allocations.entrySet().removeIf(entry -> {
            boolean gone = entry.getValue().version() <= completeTo && !ids.contains(entry.getKey());
            retire(gone ? entry.getValue().target() : null);
            return gone;
        });
    }

    private void retire(@Nullable CheckTarget target) {
        if (target != null) {
            target.retired = true;
            inConsul.remove(target);
            unknown.remove(target);
        }
    }

    /** Records poll results, and returns updates for those that have changed. */
    List<JobChanges> accept(List<CheckResult> results) {
        Map<JobId, List<CheckReport>> changed = new LinkedHashMap<>();
        for (CheckResult result : results) {
            CheckTarget target = result.target();
            if (target.retired) {
                continue;
            }
            CheckReport last = target.report;
            Checks.Knowledge knowledge = result.problem() == null ? Checks.Knowledge.CURRENT : Checks.Knowledge.UNKNOWN;
            record(
                    target,
                    new CheckReport(target.allocation, knowledge, result.checks(), result.imposed(), last.passed()));
            if (result.problem() != null && target.hasChecks) {
                problem = result.problem();
            }
            if (!target.report.equals(last)) {
                changed.computeIfAbsent(target.job, job -> new ArrayList<>()).add(target.report);
            }
        }
        return changed.entrySet().stream()
                .map(job -> JobChanges.ofChecks(job.getKey(), job.getValue()))
                .toList();
    }

    private void record(CheckTarget target, CheckReport report) {
        target.report = report;
        if (report.knowledge() == Checks.Knowledge.CURRENT) {
            target.hasChecks = !report.results().isEmpty();
        }
        if (report.knowledge() == Checks.Knowledge.UNKNOWN && target.hasChecks) {
            unknown.add(target);
        } else {
            unknown.remove(target);
        }
    }
}
