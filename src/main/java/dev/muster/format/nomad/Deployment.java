package dev.muster.format.nomad;

import dev.muster.format.Fields;
import java.util.Set;

/**
 * The rollout of one version of a job. Jobs store these in their notes, so the fields may only grow.
 *
 * @param active whether allocations can still be placed under it
 * @param rolling whether it goes on without a person's help
 */
public record Deployment(
        String id,
        long version,
        long createIndex,
        long jobCreateIndex,
        long jobVersion,
        boolean active,
        boolean rolling) {
    private static final Set<String> OVER = Set.of("successful", "failed", "cancelled");

    public static Deployment read(Fields deployment, long version) {
        String status = deployment.get("Status").text();
        return new Deployment(
                deployment.get("ID").id(),
                version,
                deployment.get("CreateIndex").whole(0),
                deployment.get("JobCreateIndex").whole(0),
                deployment.get("JobVersion").whole(0),
                !OVER.contains(status),
                status.equals("running") && !awaitsPromotion(deployment));
    }

    /** Nomad promotes by itself only if every group that has canaries asks for it. */
    private static boolean awaitsPromotion(Fields deployment) {
        return deployment.get("TaskGroups").entries().values().stream()
                .anyMatch(group -> group.get("DesiredCanaries").whole(0) > 0
                        && !group.get("Promoted").bool(false)
                        && !group.get("AutoPromote").bool(false));
    }
}
