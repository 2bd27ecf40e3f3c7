package dev.muster.scheduler.nomad;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.input.Fields;
import dev.muster.input.Projection;
import dev.muster.state.cluster.Group;
import dev.muster.state.cluster.Job;
import dev.muster.state.cluster.JobBuilder;
import dev.muster.state.cluster.Rollout;
import dev.muster.state.cluster.UpdateStatus;
import dev.muster.state.nomad.Deployment;
import dev.muster.state.nomad.Releases;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Updates a job's {@link Releases}. Nomad creates a version and a deployment for rollbacks and scaling too, so a
 * successful deployment does not always clear a failed release.
 */
final class ReleaseTracker {
    private static final List<String> CONTENT = List.of("Config", "Env", "Templates", "Artifacts", "Resources");
    static final Projection TASK = Projection.of(CONTENT.toArray(String[]::new));

    private ReleaseTracker() {}

    /** A checksum of the tasks' content. 16 bits detect a change, but cannot confirm a guess at a secret in it. */
    static long checksum(Fields job) {
        int hash = 1;
        for (Fields group : job.get("TaskGroups").items()) {
            for (Fields task : group.get("Tasks").items()) {
                for (String name : CONTENT) {
                    hash = task.get(name).present()
                            ? 31 * hash + hash(task.get(name).json())
                            : hash;
                }
            }
        }
        return hash & 0xffff;
    }

    /** The hash code of a JSON value as maps, lists and strings, so that 5, 5.0 and "5" hash alike. It is stored. */
    private static int hash(JsonNode value) {
        if (!value.isContainerNode()) {
            return (value.canConvertToExactIntegral() ? value.bigIntegerValue().toString() : value.asText()).hashCode();
        }
        int hash = 0;
        if (value.isObject()) {
            for (Map.Entry<String, JsonNode> field : value.properties()) {
                hash += field.getKey().hashCode() ^ hash(field.getValue());
            }
            return hash;
        }
        hash = 1;
        for (JsonNode item : value) {
            hash = 31 * hash + hash(item);
        }
        return hash;
    }

    /** Applies a report of the job. Stopping the job clears its failed release. */
    static Releases update(Releases releases, JobSpec spec, @Nullable Job before) {
        boolean sameRelease = before != null
                && (before.specVersion() == spec.specVersion()
                        || (before.specVersion() + 1 == spec.specVersion() && onlyScales(releases, before, spec)));
        return new Releases(
                spec.content(),
                sameRelease ? releases.newest() : spec.specVersion(),
                spec.stopped() ? null : releases.failure(),
                spec.stopped() ? spec.modifyIndex() : releases.closedTo());
    }

    private static boolean onlyScales(Releases releases, Job before, JobSpec spec) {
        return releases.content() == spec.content()
                && before.constraints().equals(spec.constraints())
                && before.groups().size() == spec.groups().size()
                && !counts(before.groups()).equals(counts(spec.groups()));
    }

    private static List<Integer> counts(List<Group> groups) {
        return groups.stream().map(Group::count).toList();
    }

    /**
     * Fills in a deployment's times and release number, which Nomad omits, from the previous report or the clock.
     *
     * @param listed whether the report is from a listing, so that its change may be much older than {@code now}
     */
    static Deployment complete(
            Releases releases, Deployment report, @Nullable Deployment known, boolean listed, Instant now) {
        boolean unchanged =
                known != null && known.status() != null && known.status().equals(report.status());
        Instant created = requireNonNullElse(known == null ? null : known.created(), earlier(report.created(), now));
        Instant changed = listed ? earlier(requireNonNullElse(report.modified(), created), now) : now;
        return report.edit()
                .created(created)
                .modified(known != null && unchanged ? known.modified() : changed)
                .release(
                        known == null || known.status() == null
                                ? Math.min(releases.newest(), report.jobVersion())
                                : known.release())
                .build();
    }

    private static Instant earlier(@Nullable Instant time, Instant now) {
        return time == null || time.isAfter(now) ? now : time;
    }

    /** Finds the unresolved failure by replaying the deployments, oldest first. The list is newest first. */
    static Releases update(Releases releases, List<Deployment> deployments) {
        Deployment openFailure = releases.failure();
        long closed = releases.closedTo();
        for (int i = deployments.size() - 1; i >= 0; i--) {
            Deployment next = deployments.get(i);
            if (next.createIndex() <= closed
                    || (openFailure != null && next.createIndex() <= openFailure.createIndex())) {
                continue;
            }
            if (next.failed()) {
                // Scaling during a rollout replaces its deployment, so a failure then counts as the release's.
                boolean overtook = openFailure != null || !releaseWorked(next, deployments);
                openFailure = overtook ? next.edit().release(next.jobVersion()).build() : next;
            } else if (openFailure != null && next.succeeded() && resolves(openFailure, next)) {
                openFailure = null;
                closed = next.createIndex();
            }
        }
        return new Releases(releases.content(), releases.newest(), openFailure, closed);
    }

    private static boolean releaseWorked(Deployment failure, List<Deployment> deployments) {
        List<Deployment> earlier = deployments.stream()
                .filter(each -> each.jobVersion() >= failure.release() && each.jobVersion() < failure.jobVersion())
                .toList();
        return earlier.isEmpty() || earlier.stream().anyMatch(Deployment::succeeded);
    }

    /**
     * Whether the success clears the failure: it is of a later release (not the automatic revert) or a retry of the
     * same version, or the failed deployment only scaled the job.
     */
    private static boolean resolves(Deployment failure, Deployment success) {
        return success.release() > failure.jobVersion() + (failure.reverts() ? 1 : 0)
                || success.jobVersion() == failure.jobVersion()
                || failure.release() < failure.jobVersion();
    }

    /** Adds what is known of the job's updates, given its newest deployment and {@link Releases#failure}. */
    static JobBuilder describe(JobBuilder job, @Nullable Deployment last, @Nullable Deployment failure) {
        return job.updateStatus(last == null ? null : status(last, failure))
                .rollout(new Rollout(
                        last != null && last.active() ? last.created() : null,
                        last != null && last.awaitsPromotion(),
                        failure == null ? null : failure.modified(),
                        failure != null && failure.reverts(),
                        failure == null ? null : failure.description()));
    }

    private static @Nullable UpdateStatus status(Deployment last, @Nullable Deployment failure) {
        boolean back = failure != null && failure.reverts() && last.jobVersion() == failure.jobVersion() + 1;
        if (last.rolling() || last.waiting()) {
            return back ? UpdateStatus.ROLLING_BACK : UpdateStatus.ROLLING_FORWARD;
        }
        if (last.active()) {
            return back ? UpdateStatus.ROLL_BACK_PAUSED : UpdateStatus.ROLL_FORWARD_PAUSED;
        }
        if (last.succeeded()) {
            return back ? UpdateStatus.ROLLED_BACK : UpdateStatus.ROLLED_FORWARD;
        }
        if (last.status() == null) {
            return null;
        }
        return last.failed() ? UpdateStatus.FAILED : UpdateStatus.ABORTED;
    }
}
