package dev.muster.state;

import java.time.Instant;

/** An id and the time that ranks it. */
public record TimedId(Instant time, String id) {}
