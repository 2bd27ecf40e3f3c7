package dev.muster.scheduler.nomad;

import dev.muster.input.update.NativeUpdate;
import dev.muster.input.update.Update;
import dev.muster.serial.ValuePacker;
import dev.muster.state.cluster.JobId;
import dev.muster.state.nomad.Deployment;
import dev.muster.state.nomad.Evaluation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a frame or a listing says about one job. It is applied as a unit.
 *
 * @param version that of the job or of its removal
 * @param listed whether it comes from a listing, which shows states and not changes
 * @param completeTo set for a complete listing: allocations, deployments and waiting evaluations up to this version
 *     that it lacks are gone
 * @param checks what the live source adds, for the allocations whose checks it polls
 * @param late whether the live source is catching up, so that the change may be much older than its arrival
 */
public record JobChanges(
        JobId id,
        long version,
        @Nullable JobSpec job,
        boolean removed,
        List<Deployment> deployments,
        List<Evaluation> evaluations,
        List<Allocation> allocations,
        boolean listed,
        @Nullable Long completeTo,
        List<CheckReport> checks,
        boolean late) {
    private static final ThreadLocal<ValuePacker<JobChanges>> PACKERS =
            ThreadLocal.withInitial(() -> new ValuePacker<>(JobChanges.class));

    public static JobChanges removal(JobId id, long version) {
        return new JobChanges(id, version, null, true, List.of(), List.of(), List.of(), false, null, List.of(), false);
    }

    /** Check results that have changed, and nothing else. */
    public static JobChanges ofChecks(JobId id, List<CheckReport> checks) {
        return new Draft(id).changes().with(checks);
    }

    public JobChanges with(List<CheckReport> reports) {
        return new JobChanges(
                id, version, job, removed, deployments, evaluations, allocations, listed, completeTo, reports, late);
    }

    public JobChanges with(JobSpec spec) {
        return new JobChanges(
                id, version, spec, removed, deployments, evaluations, allocations, listed, completeTo, checks, late);
    }

    public JobChanges arrivingLate() {
        return new JobChanges(
                id, version, job, removed, deployments, evaluations, allocations, listed, completeTo, checks, true);
    }

    /** Reads what {@link #toUpdate} wrote. */
    public static JobChanges of(NativeUpdate update) {
        return unpack(update.payload());
    }

    static JobChanges unpack(byte[] payload) {
        return PACKERS.get().unpack(payload);
    }

    byte[] pack() {
        return PACKERS.get().pack(this);
    }

    /** Whether it shows that the job exists or was removed. An evaluation does not: it can outlive its job. */
    public boolean showsJob() {
        return listed || job != null || removed || !deployments.isEmpty() || !allocations.isEmpty();
    }

    public Update toUpdate() {
        Set<String> migrating = new LinkedHashSet<>();
        for (Allocation allocation : allocations) {
            if (allocation.migrate() && allocation.node() != null) {
                migrating.add(allocation.node());
            }
        }
        return Update.of(new NativeUpdate(NomadScheduler.NAME, id, pack(), List.copyOf(migrating)));
    }

    /** Gathers a job's parts, which come in no order. */
    public static final class Draft {
        private static final Comparator<Allocation> OLDEST_FIRST =
                Comparator.comparingLong(Allocation::createIndex).thenComparing(Allocation::id);

        private final JobId id;
        private final List<Deployment> deployments = new ArrayList<>();
        private final List<Evaluation> evaluations = new ArrayList<>();
        private final List<Allocation> allocations = new ArrayList<>();
        private @Nullable JobSpec job;
        private long version;
        private boolean removed;

        public Draft(JobId id) {
            this.id = id;
        }

        public void job(JobSpec spec, long specVersion) {
            job = spec;
            version = specVersion;
            removed = false;
        }

        void remove(long removalVersion) {
            job = null;
            version = removalVersion;
            removed = true;
        }

        public void add(Deployment deployment) {
            deployments.add(deployment);
        }

        public void add(Evaluation evaluation) {
            evaluations.add(evaluation);
        }

        public void add(Allocation allocation) {
            allocations.add(allocation);
        }

        JobChanges changes() {
            return build(false, null);
        }

        /** The job as a listing shows it. {@code completeTo} is null if a part of it could not be read. */
        public JobChanges listing(@Nullable Long completeTo) {
            return build(true, completeTo);
        }

        private JobChanges build(boolean listed, @Nullable Long completeTo) {
            // Oldest first, so that an allocation's end is applied before its replacement's start.
            allocations.sort(OLDEST_FIRST);
            return new JobChanges(
                    id,
                    version,
                    job,
                    removed,
                    deployments,
                    evaluations,
                    allocations,
                    listed,
                    completeTo,
                    List.of(),
                    false);
        }
    }
}
