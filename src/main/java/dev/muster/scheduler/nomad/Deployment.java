package dev.muster.scheduler.nomad;

import dev.muster.input.Fields;
import dev.muster.input.Projection;
import java.util.Locale;
import java.util.Set;

/**
 * The rollout of one version of a job. Jobs store these in their notes, so fields are only added, at the end of {@link #pack}.
 *
 * @param active whether allocations can still be placed under it
 * @param rolling whether it goes on without a person's help
 * @param waiting whether it is one region's part of a multiregion deployment, and waits for the others
 */
public record Deployment(
        String id,
        long version,
        long createIndex,
        long jobCreateIndex,
        long jobVersion,
        boolean active,
        boolean rolling,
        boolean waiting) {
    static final Projection PROJECTION = Projection.of(
                    "Namespace", "JobID", "ID", "Status", "CreateIndex", "JobCreateIndex", "JobVersion")
            .with("TaskGroups", Projection.mapOf(Projection.of("DesiredCanaries", "Promoted", "AutoPromote")));

    private static final Set<String> OVER = Set.of("successful", "failed", "cancelled");

    private static final Set<String> WAITING = Set.of("initializing", "pending", "blocked", "unblocking");

    public static Deployment read(Fields deployment, long version) {
        String status = deployment.get("Status").text().strip().toLowerCase(Locale.ROOT);
        return new Deployment(
                deployment.get("ID").id(),
                version,
                deployment.get("CreateIndex").whole(0),
                deployment.get("JobCreateIndex").whole(0),
                deployment.get("JobVersion").whole(0),
                !OVER.contains(status),
                status.equals("running") && !awaitsPromotion(deployment),
                WAITING.contains(status));
    }

    void pack(Packer out) {
        out.text(id).number(version).number(createIndex).number(jobCreateIndex).number(jobVersion);
        out.flag(active).flag(rolling).flag(waiting);
    }

    static Deployment unpack(Unpacker in) {
        return new Deployment(
                in.text(), in.number(), in.number(), in.number(), in.number(), in.flag(), in.flag(), in.flag());
    }

    /** Nomad promotes by itself only if every group that has canaries asks for it. */
    private static boolean awaitsPromotion(Fields deployment) {
        return deployment.get("TaskGroups").entries().values().stream()
                .anyMatch(group -> group.get("DesiredCanaries").whole(0) > 0
                        && !group.get("Promoted").bool(false)
                        && !group.get("AutoPromote").bool(false));
    }
}
