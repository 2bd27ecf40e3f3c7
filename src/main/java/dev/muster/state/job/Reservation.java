package dev.muster.state.job;

import java.util.Map;

/**
 * Budget held for an allowed disruption.
 *
 * @param runs the restart count of each of the instance's tasks at the time; the budget is freed once another task
 *     serves
 * @param inPlace whether it is also freed once one of those tasks serves after a restart
 */
public record Reservation(long expires, Map<String, Integer> runs, boolean inPlace) {}
