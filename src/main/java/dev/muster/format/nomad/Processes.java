package dev.muster.format.nomad;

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
        @Nullable Instant finished) {}
