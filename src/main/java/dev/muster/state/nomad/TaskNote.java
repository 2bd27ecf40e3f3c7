package dev.muster.state.nomad;

import dev.muster.state.cluster.Reason;
import dev.muster.state.cluster.Task;
import io.soabase.recordbuilder.core.RecordBuilder;
import org.jspecify.annotations.Nullable;

/**
 * What is remembered about an allocation.
 *
 * @param evaluation changes when the allocation is updated in place
 * @param count its group's count when it was placed or last updated
 * @param deployed whether a deployment has been waiting for its health
 * @param proven whether its last health result was good, or it has served without needing one
 * @param ran whether it has been seen running
 * @param migration why it was marked for migration
 * @param stop why it stops, once that is decided
 * @param verdictVoid whether Nomad called it unhealthy before its main tasks had started
 * @param trigger who or what asked for its restart, until it serves again
 * @param retry what can become of it, if it has failed and is neither replaced nor told to stop
 */
@RecordBuilder
public record TaskNote(
        @Nullable String evaluation,
        @Nullable Integer count,
        boolean deployed,
        boolean proven,
        boolean ran,
        @Nullable Reason migration,
        @Nullable Reason stop,
        boolean verdictVoid,
        @Nullable Retry retry,
        @Nullable String trigger) {
    public static final TaskNote NONE = new TaskNote(null, null, false, false, false, null, null, false, null, null);

    /**
     * The prospects of a failed allocation.
     *
     * @param spent whether its reschedule policy allows no further attempt
     * @param deployment the one that placed it, if any
     */
    public record Retry(boolean spent, @Nullable String deployment) {}

    public static TaskNote of(@Nullable Task task) {
        return task == null || task.nomadNote() == null ? NONE : task.nomadNote();
    }
}
