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
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Updates a job's {@link Releases}. Nomad makes a new version and a deployment of every change, a rollback and a change
 * of count too, and the success of those does not mean that a release has worked.
 */
final class ReleaseTracker {
    private static final List<String> CONTENT = List.of("Config", "Env", "Templates", "Artifacts", "Resources");
    static final Projection TASK = Projection.of(CONTENT.toArray(String[]::new));

    private ReleaseTracker() {}

    /** It has 16 bits: enough to notice a change, and too few to confirm a guess at a secret in the spec. */
    static long checksum(Fields job) {
        return job.get("TaskGroups").items().stream()
                        .flatMap(group -> group.get("Tasks").items().stream())
                        .flatMap(task -> CONTENT.stream().map(task::get))
                        .filter(Fields::present)
                        .map(field -> plain(field.json()))
                        .toList()
                        .hashCode()
                & 0xffff;
    }

    /** The value without its spelling: 5, 5.0 and "5" are the same. */
    private static Object plain(JsonNode value) {
        if (value.isObject()) {
            return value.propertyStream()
                    .collect(Collectors.toMap(Map.Entry::getKey, field -> plain(field.getValue())));
        }
        if (value.isArray()) {
            return value.valueStream().map(ReleaseTracker::plain).toList();
        }
        return value.canConvertToExactIntegral() ? value.bigIntegerValue().toString() : value.asText();
    }

    /** Adds a report of the job. To stop a job is to give up its failed release. */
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
     * Gives a report of a deployment what Nomad does not say, or keeps that from the report before.
     *
     * @param listed whether the report may tell of something long past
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

    /** Goes through the job's latest deployments, which come newest first. */
    static Releases update(Releases releases, List<Deployment> deployments) {
        Deployment standing = releases.failure();
        long closed = releases.closedTo();
        for (int i = deployments.size() - 1; i >= 0; i--) {
            Deployment next = deployments.get(i);
            if (next.createIndex() <= closed || (standing != null && next.createIndex() <= standing.createIndex())) {
                continue;
            }
            if (next.failed()) {
                // A change of count that overtakes a release takes over its rollout, and so its failure is the
                // release's.
                boolean overtook = standing != null || !releaseWorked(next, deployments);
                standing = overtook ? next.edit().release(next.jobVersion()).build() : next;
            } else if (standing != null && next.succeeded() && makesUpFor(standing, next)) {
                standing = null;
                closed = next.createIndex();
            }
        }
        return new Releases(releases.content(), releases.newest(), standing, closed);
    }

    private static boolean releaseWorked(Deployment failure, List<Deployment> deployments) {
        List<Deployment> earlier = deployments.stream()
                .filter(each -> each.jobVersion() >= failure.release() && each.jobVersion() < failure.jobVersion())
                .toList();
        return earlier.isEmpty() || earlier.stream().anyMatch(Deployment::succeeded);
    }

    /** Another release does, and so does another try of the same one. Anything does after a change of count that failed. */
    private static boolean makesUpFor(Deployment failure, Deployment success) {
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
