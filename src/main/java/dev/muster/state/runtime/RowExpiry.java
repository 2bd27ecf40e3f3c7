package dev.muster.state.runtime;

import java.util.Map;

/**
 * When a row removes itself, and what its removal has to say.
 *
 * @param identity the identifying fields that have a value
 */
public record RowExpiry(long time, String stream, Map<String, String> identity) {}
