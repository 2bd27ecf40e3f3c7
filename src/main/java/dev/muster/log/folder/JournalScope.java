package dev.muster.log.folder;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * From which clock times a folder's journal is of use to a backtest. Checkpoints and the manifest store the field names.
 *
 * @param wholeSince 0 if it has all that the run has read. Otherwise the time from which it has the state, and every
 *     later update in order
 * @param metaKeys the keys of a job's meta that it holds, each with the time from which the settings have named it
 * @param violationsSince from when {@code sla-violations} has every episode; null if that stream is left out
 */
public record JournalScope(
        long wholeSince,
        Map<String, Long> metaKeys,
        @Nullable Long violationsSince) {}
