package dev.muster.scheduler.nomad;

import dev.muster.state.cluster.Reason;
import dev.muster.state.cluster.Task;
import io.soabase.recordbuilder.core.RecordBuilder;
import org.jspecify.annotations.Nullable;

/**
 * What is remembered about an allocation. Savepoints hold it, so fields are only added, at the end of {@link #pack}.
 *
 * @param evaluation changes when the allocation is updated in place
 * @param count its group's count when it was placed or last updated
 * @param deployed whether a deployment has been waiting for its health
 * @param proven whether its last health result was good, or it has served without needing one
 * @param ran whether it has been seen running
 * @param migration why it was marked for migration
 * @param stop why it stops, once that is decided
 * @param verdictVoid whether Nomad called it unhealthy before its main tasks had started
 */
@RecordBuilder
record TaskNote(
        @Nullable String evaluation,
        @Nullable Integer count,
        boolean deployed,
        boolean proven,
        boolean ran,
        @Nullable Reason migration,
        @Nullable Reason stop,
        boolean verdictVoid) {

    static TaskNote of(@Nullable Task task) {
        Unpacker in = Unpacker.ofNote(task == null ? null : task.note());
        return new TaskNote(
                in.optionalText(),
                in.optionalInt(),
                in.flag(),
                in.flag(),
                in.flag(),
                in.constant(Reason.class),
                in.constant(Reason.class),
                in.flag());
    }

    String pack() {
        Packer out = new Packer(64).text(evaluation).optionalNumber(count);
        return out.flag(deployed)
                .flag(proven)
                .flag(ran)
                .constant(migration)
                .constant(stop)
                .flag(verdictVoid)
                .toNote();
    }
}
