package dev.muster.format.nomad;

import dev.muster.format.Json;
import dev.muster.model.NativeUpdate;
import dev.muster.model.Update;
import dev.muster.state.JobId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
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

    public Update toUpdate() {
        List<String> migrating = allocations.stream()
                .filter(Allocation::migrate)
                .map(Allocation::node)
                .filter(Objects::nonNull)
                .distinct()
                .toList();
        return Update.of(new NativeUpdate(NomadFormat.NAME, id, Json.write(this), migrating));
    }

    /** Gathers a job's parts, which come in no order. */
    public static final class Draft {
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
            allocations.sort(Comparator.comparingLong(Allocation::createIndex).thenComparing(Allocation::id));
            return new JobNews(id, version, job, removed, deployments, allocations, listed, completeTo);
        }
    }
}
