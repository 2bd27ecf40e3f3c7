package dev.muster.state.sla;

import io.soabase.recordbuilder.core.RecordBuilder;

/**
 * Up to which clock time a source can be trusted to have told all that happened, unless it reports again.
 *
 * @param live whether it has read all there is
 * @param ended whether it is a replay at its end
 * @param gaps how often it has lost updates
 * @param recovering whether it has not been live since its last loss
 */
@RecordBuilder
public record SourceLease(String source, long until, boolean live, boolean ended, long gaps, boolean recovering) {}
