package dev.muster.runtime;

import dev.muster.rules.Policy;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * What the stages need to know of the run.
 *
 * @param liveSources how many sources follow the present; 0 in a replay, which never reads the wall clock
 * @param epoch the epoch to use unless one is restored
 * @param destination names the output if, on a restore, it holds exactly the records up to the checkpoint, as a folder
 *     and transactional Kafka do. Null for any other output, to which a restore writes all current rows again
 */
public record StageConfig(
        String cluster,
        Policy policy,
        int liveSources,
        long epoch,
        @Nullable String destination) implements Serializable {
    public boolean live() {
        return liveSources > 0;
    }

    public StageConfig withoutDestination() {
        return new StageConfig(cluster, policy, liveSources, epoch, null);
    }
}
