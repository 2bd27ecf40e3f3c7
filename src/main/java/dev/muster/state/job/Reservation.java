package dev.muster.state.job;

import java.util.Map;

/**
 * Budget held for an allowed disruption.
 *
 * @param runs the instance's tasks at the time, each with its restarts; serving in any other run frees the budget
 * @param inPlace whether a restart of one of those tasks is such a run
 */
public record Reservation(long expires, Map<String, Integer> runs, boolean inPlace) {}
