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
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Follows whether a job's releases work. Nomad makes a new version and a deployment of everything, a rollback and a change
 * of count too, and the success of those does not mean that a release has worked. Notes hold this, so fields are only
 * added, at the end of {@link #pack}.
 *
 * @param content see {@link JobSpec#content}
 * @param newest the job's newest version that was more than a change of count
 * @param failure the newest deployment that failed, unless a later one has made up for it
 * @param closedTo deployments that were created up to this index no longer count
 */
record Releases(long content, long newest, @Nullable Deployment failure, long closedTo) {
    static final Releases NONE = new Releases(0, 0, null, 0);

    private static final List<String> CONTENT = List.of("Config", "Env", "Templates", "Artifacts", "Resources");
    static final Projection TASK = Projection.of(CONTENT.toArray(String[]::new));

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
            return value.valueStream().map(Releases::plain).toList();
        }
        return value.canConvertToExactIntegral() ? value.bigIntegerValue().toString() : value.asText();
    }

    /** Adds a report of the job. To stop a job is to give up its failed release. */
    Releases with(JobSpec spec, @Nullable Job before) {
        boolean sameRelease = before != null
                && (before.specVersion() == spec.specVersion()
                        || (before.specVersion() + 1 == spec.specVersion() && onlyScales(before, spec)));
        return new Releases(
                spec.content(),
                sameRelease ? newest : spec.specVersion(),
                spec.stopped() ? null : failure,
                spec.stopped() ? spec.modifyIndex() : closedTo);
    }

    private boolean onlyScales(Job before, JobSpec spec) {
        return content == spec.content()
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
    Deployment complete(Deployment report, @Nullable Deployment known, boolean listed, Instant now) {
        boolean unchanged =
                known != null && known.status() != null && known.status().equals(report.status());
        Instant created = requireNonNullElse(known == null ? null : known.created(), earlier(report.created(), now));
        Instant changed = listed ? earlier(requireNonNullElse(report.modified(), created), now) : now;
        return report.edit()
                .created(created)
                .modified(known != null && unchanged ? known.modified() : changed)
                .release(
                        known == null || known.status() == null
                                ? Math.min(newest, report.jobVersion())
                                : known.release())
                .build();
    }

    private static Instant earlier(@Nullable Instant time, Instant now) {
        return time == null || time.isAfter(now) ? now : time;
    }

    /** Goes through the job's latest deployments, which come newest first. */
    Releases with(List<Deployment> deployments) {
        Deployment standing = failure;
        long closed = closedTo;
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
        return new Releases(content, newest, standing, closed);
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

    /** Adds what is known of the job's updates, given its newest deployment. */
    JobBuilder describe(JobBuilder job, @Nullable Deployment last) {
        return job.updateStatus(last == null ? null : status(last))
                .rollout(new Rollout(
                        last != null && last.active() ? last.created() : null,
                        last != null && last.awaitsPromotion(),
                        failure == null ? null : failure.modified(),
                        failure != null && failure.reverts(),
                        failure == null ? null : failure.description()));
    }

    private @Nullable UpdateStatus status(Deployment last) {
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

    void pack(Packer out) {
        out.number(content).number(newest).optional(failure, Deployment::pack).number(closedTo);
    }

    static Releases unpack(Unpacker in) {
        return new Releases(in.number(), in.number(), in.optional(Deployment::unpack), in.number());
    }
}
