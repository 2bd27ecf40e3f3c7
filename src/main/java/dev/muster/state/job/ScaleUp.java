package dev.muster.state.job;

/** A rise in a group's count, which added the instance numbers from {@code from} up. */
public record ScaleUp(long time, int from) {}
