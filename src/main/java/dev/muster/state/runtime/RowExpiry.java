package dev.muster.state.runtime;

import java.util.Map;

/**
 * When a row is deleted automatically, and the fields of its removal record.
 *
 * @param identity the identifying fields that have a value
 */
public record RowExpiry(long time, String stream, Map<String, String> identity) {}
