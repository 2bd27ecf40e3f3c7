package dev.muster.input.update;

import dev.muster.state.Labels;
import dev.muster.state.cluster.JobId;
import dev.muster.state.cluster.Reason;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A request for permission to stop, move or restart instances of one group.
 *
 * @param sourcesLive whether every source was up to date when the request arrived; decoders say true
 */
public record Disruption(String request, JobId job, String group, List<Change> changes, boolean sourcesLive) {

    /** The same request, to be answered with retry. */
    public Disruption untrusted() {
        return new Disruption(request, job, group, changes, false);
    }

    /** What the instance, not only its current run, should be doing. */
    public enum Goal {
        RUN,
        STOP,
        DELETE;

        @Override
        public String toString() {
            return Labels.kebab(this);
        }
    }

    /** The change to one instance. A null field stays as it is. */
    public record Change(
            int instance,
            @Nullable Goal goal,
            @Nullable Reason reason,
            @Nullable String desiredTask,
            @Nullable Long desiredSpecVersion,
            @Nullable Long specVersion) {}
}
