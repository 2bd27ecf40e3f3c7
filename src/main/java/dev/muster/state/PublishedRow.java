package dev.muster.state;

import org.jspecify.annotations.Nullable;

/**
 * What was last written for one output key.
 *
 * @param digest of the record's body and its destination
 * @param forgetAt when this state ends; the end of time for a current row
 * @param removal the body of the record that removes the row at {@code forgetAt}, if it is to expire
 */
public record PublishedRow(
        long seq,
        long digest,
        long generation,
        boolean deleted,
        long forgetAt,
        @Nullable String removal) {}
