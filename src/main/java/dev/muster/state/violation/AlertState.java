package dev.muster.state.violation;

import org.jspecify.annotations.Nullable;

/**
 * The alert of one label set: what is true, and what Alertmanager has been told. They differ while a source catches up.
 *
 * @param newest the newest episode with these labels
 * @param announced the episode as Alertmanager was last told it; null if it holds none
 * @param leaseEnd the wall-clock time at which Alertmanager ends the alert by itself
 */
public record AlertState(Violation newest, @Nullable Violation announced, long leaseEnd) {}
