package dev.muster.scheduler.nomad;

import dev.muster.input.Fields;
import dev.muster.input.Projection;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rollout of one version of a job. Jobs store these in their notes, so fields are only added, at the end of {@link #pack}.
 *
 * @param active whether allocations can still be placed under it
 * @param rolling whether it goes on without a person's help
 * @param waiting whether it is one region's part of a multiregion deployment, and waits for the others
 * @param status Nomad's word; null in the notes of format version 1
 * @param description why it failed, if it did
 * @param modified when it last changed, as far as can be told
 * @param rollingGroups the groups that go on while the canaries of others await promotion
 * @param release the job's newest version, up to this one, that was more than a change of count
 */
@RecordBuilder
public record Deployment(
        String id,
        long version,
        long createIndex,
        long jobCreateIndex,
        long jobVersion,
        boolean active,
        boolean rolling,
        boolean waiting,
        @Nullable String status,
        @Nullable String description,
        @Nullable Instant created,
        @Nullable Instant modified,
        long release,
        List<String> rollingGroups) {
    static final Projection PROJECTION = Projection.of(
                    "Namespace", "JobID", "ID", "Status", "CreateIndex", "JobCreateIndex", "JobVersion")
            .and(Projection.of("StatusDescription", "CreateTime", "ModifyTime"))
            .with(
                    "TaskGroups",
                    Projection.mapOf(Projection.of("DesiredCanaries", "Promoted", "AutoPromote", "RequireProgressBy")));

    private static final Set<String> OVER = Set.of("successful", "failed", "cancelled");

    private static final Set<String> WAITING = Set.of("initializing", "pending", "blocked", "unblocking");

    public static Deployment read(Fields deployment, long version) {
        String status = deployment.get("Status").text().strip().toLowerCase(Locale.ROOT);
        Map<String, Fields> groups = deployment.get("TaskGroups").entries();
        // Nomad promotes by itself only if every group that has canaries asks for it.
        boolean held = groups.values().stream()
                .anyMatch(
                        group -> hasCanaries(group) && !group.get("AutoPromote").bool(false));
        return new Deployment(
                deployment.get("ID").id(),
                version,
                deployment.get("CreateIndex").whole(0),
                deployment.get("JobCreateIndex").whole(0),
                deployment.get("JobVersion").whole(0),
                !OVER.contains(status),
                status.equals("running") && !held,
                WAITING.contains(status),
                status,
                status.equals("failed") ? deployment.get("StatusDescription").nonEmpty() : null,
                deployment.get("CreateTime").nanos(),
                modified(deployment),
                0,
                status.equals("running") && held ? rollingGroups(groups) : List.of());
    }

    /** Nomad leaves {@code ModifyTime} out when a deployment ends. One that failed had most often reached its deadline. */
    private static @Nullable Instant modified(Fields deployment) {
        Stream<@Nullable Instant> deadlines = deployment.get("TaskGroups").entries().values().stream()
                .map(group -> group.get("RequireProgressBy").orNull(Values::time));
        Instant stated = deployment.get("ModifyTime").nanos();
        return stated != null
                ? stated
                : deadlines
                        .filter(Objects::nonNull)
                        .max(Comparator.naturalOrder())
                        .orElse(null);
    }

    boolean failed() {
        return "failed".equals(status);
    }

    boolean succeeded() {
        return "successful".equals(status);
    }

    boolean awaitsPromotion() {
        return "running".equals(status) && !rolling;
    }

    /** Whether it failed and made Nomad register an older spec, as the job's next version. */
    boolean reverts() {
        return description != null && description.contains("rolling back to job version");
    }

    DeploymentBuilder edit() {
        return DeploymentBuilder.builder(this);
    }

    void pack(Packer out) {
        out.text(id).number(version).number(createIndex).number(jobCreateIndex).number(jobVersion);
        out.flag(active).flag(rolling).flag(waiting);
        out.text(status)
                .text(description)
                .time(created)
                .time(modified)
                .number(release)
                .texts(rollingGroups);
    }

    static Deployment unpack(Unpacker in) {
        return new Deployment(
                in.text(),
                in.number(),
                in.number(),
                in.number(),
                in.number(),
                in.flag(),
                in.flag(),
                in.flag(),
                in.optionalText(),
                in.optionalText(),
                in.time(),
                in.time(),
                in.number(),
                in.texts());
    }

    private static List<String> rollingGroups(Map<String, Fields> groups) {
        return groups.entrySet().stream()
                .filter(group -> !hasCanaries(group.getValue()))
                .map(Map.Entry::getKey)
                .sorted()
                .toList();
    }

    private static boolean hasCanaries(Fields group) {
        return group.get("DesiredCanaries").whole(0) > 0
                && !group.get("Promoted").bool(false);
    }
}
