package dev.muster.model;

import java.time.Instant;

/** The fields that every output record has. */
public record Header(Topic topic, String key, long seq, long epoch, Instant time, String cluster) {}
