package dev.muster.model;

import org.jspecify.annotations.Nullable;

/**
 * An output record on its way to a sink.
 *
 * <p>A sink must not let a {@code sources} record be seen before the records that it vouches for. Those have all
 * reached the sink once its watermark is at or past {@code asOf}, and also once the next checkpoint barrier has.
 *
 * @param json the whole record on one line, also for a removal
 * @param asOf the clock time of the last record that a {@code sources} record vouches for; null if there is none
 */
public record Published(
        Topic topic,
        String key,
        boolean deleted,
        String json,
        @Nullable Long asOf) {}
