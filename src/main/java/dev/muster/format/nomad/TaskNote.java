package dev.muster.format.nomad;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.muster.format.Json;
import dev.muster.state.Reason;
import dev.muster.state.Task;
import io.soabase.recordbuilder.core.RecordBuilder;
import org.jspecify.annotations.Nullable;

/**
 * What is remembered about an allocation. It is stored as JSON in savepoints, so the fields may only grow.
 *
 * @param evaluation changes when the allocation is updated in place
 * @param count its group's count when it was placed or last updated
 * @param deployed whether a deployment has been waiting for its health
 * @param proven whether it has had a health result, or has served without needing one
 * @param ran whether it has been seen running
 * @param migration why it was marked for migration
 * @param stop why it stops, once that is decided
 */
@RecordBuilder
@JsonInclude(JsonInclude.Include.NON_DEFAULT)
record TaskNote(
        @Nullable String evaluation,
        @Nullable Integer count,
        boolean deployed,
        boolean proven,
        boolean ran,
        @Nullable Reason migration,
        @Nullable Reason stop) {
    private static final TaskNote NONE = TaskNoteBuilder.builder().build();

    static TaskNote of(@Nullable Task task) {
        return task == null || task.note() == null ? NONE : Json.read(task.note(), TaskNote.class);
    }
}
