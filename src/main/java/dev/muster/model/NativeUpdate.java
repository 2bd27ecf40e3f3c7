package dev.muster.model;

import dev.muster.state.JobId;
import java.util.List;

/**
 * News of one job that only its format can interpret, because that takes the job's history.
 *
 * @param payload the format's own encoding, free of secrets
 * @param drainingNodes the decoder lists the nodes it asks about; the format's step gets those of them that are draining
 */
public record NativeUpdate(String format, JobId job, String payload, List<String> drainingNodes) {}
