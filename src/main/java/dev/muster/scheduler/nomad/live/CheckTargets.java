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
    private final Map<JobId, Followed> jobs = new HashMap<>();
    private final Set<CheckTarget> inConsul = ConcurrentHashMap.newKeySet();
    private final Set<CheckTarget> unknown = new HashSet<>();
    private @Nullable String problem;

    private static final class Followed {
        final Map<String, Seen> allocations = new HashMap<>();

        /** What a resumed stream has brought before the listing that brings the job. */
        final List<Allocation> early = new ArrayList<>();

        @Nullable
        JobSpec spec;

        long version;
    }

    /** What matters of an allocation's last report. {@code declared} is of the version that it runs. */
    private record Seen(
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

    /** Takes note of a job's news, and adds to it what is known of the checks of its allocations. */
    JobChanges follow(JobChanges news) {
        if (!pollsNomad && !pollsConsul) {
            return news;
        }
        Followed job = jobs.computeIfAbsent(news.id(), id -> new Followed());
        if (news.version() >= job.version && news.removed()) {
            jobs.remove(news.id());
            job.allocations.values().forEach(seen -> retire(seen.target()));
            return news;
        }
        if (news.version() >= job.version && news.job() != null) {
            job.spec = news.job();
            job.version = news.version();
        }
        job.early.addAll(news.allocations());
        JobSpec spec = job.spec;
        if (spec == null) {
            return news.with(news.allocations().stream()
                    .map(allocation -> CheckReport.unknown(allocation.id()))
                    .toList());
        }
        Map<String, CheckReport> reports = new LinkedHashMap<>();
        for (Allocation allocation : spec.type().runsToCompletion() ? List.<Allocation>of() : job.early) {
            Seen seen = job.allocations.get(allocation.id());
            if (seen == null || allocation.version() >= seen.version()) {
                seen = next(news.id(), spec, allocation, seen);
                job.allocations.put(allocation.id(), seen);
            }
            CheckTarget target = seen.target();
            reports.compute(allocation.id(), (id, old) -> target == null ? null : target.report);
        }
        job.early.clear();
        if (news.completeTo() != null) {
            dropUnlisted(job, news.allocations(), news.completeTo());
        }
        return news.with(List.copyOf(reports.values()));
    }

    private Seen next(JobId job, JobSpec spec, Allocation allocation, @Nullable Seen seen) {
        Processes processes = allocation.processes();
        GroupChecks declared = declared(spec, allocation, seen);
        boolean healthy = Boolean.TRUE.equals(allocation.healthy());
        boolean startSeen = seen != null && (!seen.mainUp() || !Objects.equals(seen.started(), processes.started()));
        boolean inNomad = declared != null && !declared.consul();
        boolean polled = inNomad ? pollsNomad : pollsConsul;

        CheckTarget last = seen == null ? null : seen.target();
        CheckTarget target = null;
        if (polled && allocation.state() == TaskState.RUNNING && processes.mainUp() && allocation.node() != null) {
            CheckReport report = last == null ? CheckReport.unknown(allocation.id()) : last.report;
            report = startSeen ? CheckReport.starting(allocation.id()) : report;
            if (seen != null && healthy && !seen.healthy() && declared != null && declared.gateDeployments()) {
                report = report.passedInDeployment();
            }
            target = last != null && !startSeen && Objects.equals(last.declared, declared)
                    ? last
                    : enlist(new CheckTarget(job, allocation.node(), processes.started(), declared, report), inNomad);
            record(target, report);
        }
        if (last != target) {
            retire(last);
        }
        return new Seen(
                allocation.version(),
                allocation.evaluation(),
                processes.mainUp(),
                processes.started(),
                healthy,
                declared,
                target);
    }

    /** An allocation keeps the checks of its own version of the job, which only a plan changes. */
    private static @Nullable GroupChecks declared(JobSpec spec, Allocation allocation, @Nullable Seen seen) {
        boolean older = allocation.jobVersion() != null && allocation.jobVersion() != spec.specVersion();
        if (seen != null && Objects.equals(seen.evaluation(), allocation.evaluation())) {
            return seen.declared();
        }
        return spec.checks().stream()
                .filter(checks -> checks.group().equals(allocation.group()))
                .findFirst()
                .map(checks -> older ? checks.ofAnotherVersion() : checks)
                .orElse(null);
    }

    private CheckTarget enlist(CheckTarget target, boolean inNomad) {
        if (inNomad) {
            schedule.accept(target);
        } else {
            inConsul.add(target);
        }
        return target;
    }

    private void dropUnlisted(Followed job, List<Allocation> listed, long completeTo) {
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

    /** The updates for the results that are news. */
    List<JobChanges> accept(List<CheckResult> results) {
        Map<JobId, List<CheckReport>> changed = new LinkedHashMap<>();
        for (CheckResult result : results) {
            CheckTarget target = result.target();
            if (target.retired) {
                continue;
            }
            CheckReport last = target.report;
            Checks.Knowledge knowledge = result.problem() == null ? Checks.Knowledge.CURRENT : Checks.Knowledge.UNKNOWN;
            record(target, new CheckReport(target.allocation, knowledge, result.checks(), last.passed()));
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
