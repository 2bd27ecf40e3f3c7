package dev.muster.state.sla;

import java.util.List;

/**
 * All the windows that Alertmanager holds, as of one poll.
 *
 * @param validUntil the clock time at which they lapse without a newer list, since a silence can be expired at any time
 */
public record Silences(List<Window> windows, long validUntil) {}
