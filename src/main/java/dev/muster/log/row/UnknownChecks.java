package dev.muster.log.row;

import org.jspecify.annotations.Nullable;

/**
 * The tasks whose check results a source cannot tell.
 *
 * @param problem why the latest of them could not be fetched; null if they have only not been asked for yet
 */
public record UnknownChecks(int tasks, @Nullable String problem) {}
