package dev.muster.state.runtime;

import org.jspecify.annotations.Nullable;

/**
 * What was last written for a current row.
 *
 * @param digest of the record's body and its destination
 * @param expiry null unless the row removes itself
 */
public record WrittenRow(long seq, long digest, @Nullable RowExpiry expiry) {}
