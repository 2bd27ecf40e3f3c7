package dev.muster.scheduler.nomad;

import static java.util.Objects.requireNonNullElse;

import dev.muster.state.cluster.Job;
import dev.muster.state.cluster.JobBuilder;
import dev.muster.state.cluster.JobType;
import dev.muster.state.cluster.UpdatePhase;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What is remembered about a job. Savepoints hold it, so fields are only added, at the end of {@link #pack}.
 *
 * @param createIndex tells one registration of an id from the next; 0 until the job itself has been seen
 * @param deployments the latest few, newest first
 */
record JobNote(
        long createIndex,
        List<String> unjudgedGroups,
        List<Deployment> deployments,
        List<String> taggedCanaryGroups,
        Releases releases,
        Evaluations evaluations,
        List<String> checkedGroups) {
    static final JobNote NONE =
            new JobNote(0, List.of(), List.of(), List.of(), Releases.NONE, Evaluations.NONE, List.of());

    /** Only an allocation's first report needs its deployment, and that is nearly always the newest. */
    private static final int MAX_DEPLOYMENTS = 4;

    static JobNote of(@Nullable Job job) {
        Unpacker in = Unpacker.ofNote(job == null || job.deleted() ? null : job.note());
        return new JobNote(
                in.number(),
                in.texts(),
                in.list(Deployment::unpack),
                in.texts(),
                requireNonNullElse(in.optional(Releases::unpack), Releases.NONE),
                new Evaluations(in.list(Evaluation::unpack)),
                in.texts());
    }

    String pack() {
        return new Packer(128)
                .number(createIndex)
                .texts(unjudgedGroups)
                .list(deployments, Deployment::pack)
                .texts(taggedCanaryGroups)
                .optional(releases, Releases::pack)
                .list(evaluations.waiting(), Evaluation::pack)
                .texts(checkedGroups)
                .toNote();
    }

    JobNote with(JobSpec spec, @Nullable Job before) {
        return new JobNote(
                spec.createIndex(),
                spec.unjudgedGroups(),
                deployments,
                spec.taggedCanaryGroups(),
                releases.with(spec, releases.equals(Releases.NONE) ? null : before),
                evaluations,
                spec.checks().stream().map(GroupChecks::group).toList());
    }

    JobNote withEvaluations(List<Evaluation> reports, @Nullable Long completeTo) {
        return new JobNote(
                createIndex,
                unjudgedGroups,
                deployments,
                taggedCanaryGroups,
                releases,
                evaluations.with(reports, completeTo, createIndex),
                checkedGroups);
    }

    /** Adds newer reports of deployments, and forgets the ones that a listing shows to be gone. */
    JobNote with(List<Deployment> reports, boolean listed, @Nullable Long completeTo, Instant now) {
        Map<String, Deployment> known = deployments.stream().collect(Collectors.toMap(Deployment::id, each -> each));
        Map<String, Deployment> byId = new HashMap<>(known);
        byId.values().removeIf(deployment -> completeTo != null && deployment.version() <= completeTo);
        for (Deployment report : reports) {
            byId.merge(
                    report.id(),
                    releases.complete(report, known.get(report.id()), listed, now),
                    (last, next) -> next.version() >= last.version() ? next : last);
        }
        List<Deployment> all = byId.values().stream()
                .filter(deployment -> deployment.jobCreateIndex() >= createIndex)
                .sorted(Comparator.comparingLong(Deployment::createIndex)
                        .thenComparing(Deployment::id)
                        .reversed())
                .toList();
        List<Deployment> kept = all.subList(0, Math.min(all.size(), MAX_DEPLOYMENTS));
        return new JobNote(
                createIndex, unjudgedGroups, kept, taggedCanaryGroups, releases.with(all), evaluations, checkedGroups);
    }

    /** Adds what the deployments say about the job's update. */
    JobBuilder describeUpdate(JobBuilder job) {
        Deployment newest = deployments.isEmpty() ? null : deployments.get(0);
        UpdatePhase phase = null;
        if (newest != null && newest.waiting()) {
            phase = UpdatePhase.WAITING;
        } else if (job.type() == JobType.SYSTEM && (newest == null || newest.jobVersion() < job.specVersion())) {
            // System jobs have deployments only from Nomad 1.11 on.
            phase = UpdatePhase.UNREPORTED;
        }
        return releases.describe(job, newest)
                .updating(newest != null && newest.rolling())
                .updatingGroups(newest == null ? List.of() : newest.rollingGroups())
                .updatePhase(phase);
    }

    /** The allocation's deployment, if it is known. A listing does not name it, so there it is the one under way. */
    @Nullable
    Deployment deploymentOf(Allocation allocation) {
        for (Deployment deployment : deployments) {
            boolean underWay = deployment.active() && Objects.equals(allocation.jobVersion(), deployment.jobVersion());
            if (underWay || deployment.id().equals(allocation.deployment())) {
                return deployment;
            }
        }
        return null;
    }
}
