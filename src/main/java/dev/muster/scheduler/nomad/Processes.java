package dev.muster.scheduler.nomad;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What an allocation's own tasks add up to. They are called processes here, since Muster's task is the allocation. A
 * main one has no lifecycle hook.
 *
 * @param mainUp whether every main process runs
 * @param cutShort whether a main process was killed or never started
 * @param restartRequested whether a person or a template, and no failure, caused the latest restart
 * @param exitCode that of the exit that best explains the allocation's state
 */
@RecordBuilder
public record Processes(
        boolean mainUp,
        boolean cutShort,
        int restarts,
        boolean restartRequested,
        @Nullable Integer exitCode,
        boolean oomKilled,
        @Nullable Instant started,
        @Nullable Instant finished) {

    void pack(Packer out) {
        out.flag(mainUp).flag(cutShort).number(restarts).flag(restartRequested);
        out.optionalNumber(exitCode).flag(oomKilled).time(started).time(finished);
    }

    static Processes unpack(Unpacker in) {
        return new Processes(
                in.flag(), in.flag(), (int) in.number(), in.flag(), in.optionalInt(), in.flag(), in.time(), in.time());
    }
}
