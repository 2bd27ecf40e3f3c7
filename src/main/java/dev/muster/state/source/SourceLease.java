package dev.muster.state.source;

import io.soabase.recordbuilder.core.RecordBuilder;

/**
 * From one report of a source: the stretch of clock time for which it can be trusted, unless it reports again.
 *
 * @param live whether it has read all there is
 * @param ended whether it is a replay at its end
 * @param gaps how often it has lost updates
 * @param incomplete whether some of those are still missing
 * @param recovering whether it has not been live since its last loss, or its sender's silence
 */
@RecordBuilder
public record SourceLease(
        String source,
        long from,
        long until,
        boolean live,
        boolean ended,
        long gaps,
        boolean incomplete,
        boolean recovering) {}
