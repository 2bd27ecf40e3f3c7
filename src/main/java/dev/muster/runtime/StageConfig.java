package dev.muster.runtime;

import dev.muster.rules.Policy;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * What the stages need to know of the run.
 *
 * @param liveSources how many sources follow the present; 0 in a replay, which never reads the wall clock
 * @param epoch the epoch to use unless one is restored
 * @param destination names the output if it takes back what was written after the checkpoint that is restored; null
 *     if it does not, so that after a restore all rows have to be written again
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
