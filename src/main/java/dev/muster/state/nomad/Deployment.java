package dev.muster.state.nomad;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rollout of one version of a job.
 *
 * @param active whether allocations can still be placed under it
 * @param rolling whether it goes on without a person's help
 * @param waiting whether it is one region's part of a multiregion deployment, and waits for the others
 * @param status Nomad's word; null if it was stored without one, until Nomad reports it again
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

    public boolean failed() {
        return "failed".equals(status);
    }

    public boolean succeeded() {
        return "successful".equals(status);
    }

    public boolean awaitsPromotion() {
        return "running".equals(status) && !rolling;
    }

    /** Whether it failed and made Nomad register an older spec, as the job's next version. */
    public boolean reverts() {
        return description != null && description.contains("rolling back to job version");
    }

    public DeploymentBuilder edit() {
        return DeploymentBuilder.builder(this);
    }
}
