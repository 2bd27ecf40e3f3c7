package dev.muster.state.violation;

/**
 * The firing violations of a parent's children that share one alert.
 *
 * @param holding how many of them are not clearing
 * @param since when the first of them began
 * @param firedAt when it fired
 * @param latest the summary of the last to fire
 */
public record Overflow(int count, int holding, long since, long firedAt, String latest) {}
