package dev.muster.state.source;

/**
 * A stretch of clock time in which the sources have told all that happened, unless a later span cuts it short.
 *
 * @param until not after {@code from} if they cannot be trusted at all
 * @param lost whether updates were lost just before it
 * @param ended whether it is the end of a replay
 */
public record TrustSpan(long from, long until, boolean lost, boolean ended) {}
