package dev.muster.format.nomad;

import dev.muster.model.NativeUpdate;
import dev.muster.model.Update;
import dev.muster.state.JobId;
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
 * @param completeTo the version up to which an allocation or a deployment that is missing here no longer exists
 */
public record JobNews(
        JobId id,
        long version,
        @Nullable JobSpec job,
        boolean removed,
        List<Deployment> deployments,
        List<Allocation> allocations,
        boolean listed,
        @Nullable Long completeTo) {

    public static JobNews removal(JobId id, long version) {
        return new JobNews(id, version, null, true, List.of(), List.of(), false, null);
    }

    /** Reads what {@link #toUpdate} wrote. */
    public static JobNews of(NativeUpdate update) {
        Unpacker in = new Unpacker(update.payload());
        return new JobNews(
                update.job(),
                in.number(),
                in.optional(JobSpec::unpack),
                in.flag(),
                in.list(Deployment::unpack),
                in.list(Allocation::unpack),
                in.flag(),
                in.optionalLong());
    }

    public Update toUpdate() {
        Set<String> migrating = new LinkedHashSet<>();
        for (Allocation allocation : allocations) {
            if (allocation.migrate() && allocation.node() != null) {
                migrating.add(allocation.node());
            }
        }
        Packer out =
                new Packer(320).number(version).optional(job, JobSpec::pack).flag(removed);
        out.list(deployments, Deployment::pack).list(allocations, Allocation::pack);
        out.flag(listed).optionalNumber(completeTo);
        return Update.of(new NativeUpdate(NomadFormat.NAME, id, out.toBytes(), List.copyOf(migrating)));
    }

    /** Gathers a job's parts, which come in no order. */
    public static final class Draft {
        private static final Comparator<Allocation> OLDEST_FIRST =
                Comparator.comparingLong(Allocation::createIndex).thenComparing(Allocation::id);

        private final JobId id;
        private final List<Deployment> deployments = new ArrayList<>();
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

        public void add(Allocation allocation) {
            allocations.add(allocation);
        }

        JobNews changes() {
            return build(false, null);
        }

        /** The job as a listing shows it. {@code completeTo} is null if a part of it could not be read. */
        public JobNews listing(@Nullable Long completeTo) {
            return build(true, completeTo);
        }

        private JobNews build(boolean listed, @Nullable Long completeTo) {
            // A predecessor ends before its replacement starts.
            allocations.sort(OLDEST_FIRST);
            return new JobNews(id, version, job, removed, deployments, allocations, listed, completeTo);
        }
    }
}
