package dev.muster.state.runtime;

/**
 * A stored, sorted run of events that wait for the watermark.
 *
 * @param id higher for events that arrived later
 * @param taken how many of them have been applied
 * @param clock the clock time of the first event that has not been applied
 */
public record EventPage(long id, int taken, long clock) {}
