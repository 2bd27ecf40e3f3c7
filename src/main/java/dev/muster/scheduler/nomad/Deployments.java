package dev.muster.scheduler.nomad;

import dev.muster.state.cluster.JobBuilder;
import dev.muster.state.cluster.JobType;
import dev.muster.state.cluster.UpdatePhase;
import dev.muster.state.nomad.Deployment;
import dev.muster.state.nomad.JobNote;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Keeps and queries {@link JobNote#deployments}. */
final class Deployments {
    /** Only an allocation's first report needs its deployment, and that is nearly always the newest. */
    private static final int MAX_DEPLOYMENTS = 4;

    private Deployments() {}

    /** Adds newer reports of deployments, and forgets the ones that a listing shows to be gone. */
    static JobNote update(
            JobNote note, List<Deployment> reports, boolean listed, @Nullable Long completeTo, Instant now) {
        Map<String, Deployment> known =
                note.deployments().stream().collect(Collectors.toMap(Deployment::id, each -> each));
        Map<String, Deployment> byId = new HashMap<>(known);
        byId.values().removeIf(deployment -> completeTo != null && deployment.version() <= completeTo);
        for (Deployment report : reports) {
            byId.merge(
                    report.id(),
                    ReleaseTracker.complete(note.releases(), report, known.get(report.id()), listed, now),
                    (last, next) -> next.version() >= last.version() ? next : last);
        }
        List<Deployment> all = byId.values().stream()
                .filter(deployment -> deployment.jobCreateIndex() >= note.createIndex())
                .sorted(Comparator.comparingLong(Deployment::createIndex)
                        .thenComparing(Deployment::id)
                        .reversed())
                .toList();
        List<Deployment> kept = all.subList(0, Math.min(all.size(), MAX_DEPLOYMENTS));
        return note.edit()
                .deployments(kept)
                .releases(ReleaseTracker.update(note.releases(), all))
                .build();
    }

    /** Adds what the deployments say about the job's update. */
    static JobBuilder describeUpdate(JobNote note, JobBuilder job) {
        Deployment newest =
                note.deployments().isEmpty() ? null : note.deployments().get(0);
        UpdatePhase phase = null;
        if (newest != null && newest.waiting()) {
            phase = UpdatePhase.WAITING;
        } else if (job.type() == JobType.SYSTEM && (newest == null || newest.jobVersion() < job.specVersion())) {
            // System jobs have deployments only from Nomad 1.11 on.
            phase = UpdatePhase.UNREPORTED;
        }
        return ReleaseTracker.describe(job, newest, note.releases().failure())
                .updating(newest != null && newest.rolling())
                .updatingGroups(newest == null ? List.of() : newest.rollingGroups())
                .updatePhase(phase);
    }

    /** The allocation's deployment, if it is known. A listing does not name it, so there it is the one under way. */
    static @Nullable Deployment of(JobNote note, Allocation allocation) {
        for (Deployment deployment : note.deployments()) {
            boolean underWay = deployment.active() && Objects.equals(allocation.jobVersion(), deployment.jobVersion());
            if (underWay || deployment.id().equals(allocation.deployment())) {
                return deployment;
            }
        }
        return null;
    }
}
