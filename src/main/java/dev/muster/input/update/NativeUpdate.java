package dev.muster.input.update;

import dev.muster.state.JobId;
import java.util.List;

/**
 * News of one job that only its format can interpret, because that takes the job's history.
 *
 * @param payload the format's own encoding, free of secrets; it is never stored
 * @param drainingNodes the decoder lists the nodes it asks about; the format's step gets those of them that are draining
 */
@SuppressWarnings("ArrayRecordComponent") // It is only carried, never compared.
public record NativeUpdate(String format, JobId job, byte[] payload, List<String> drainingNodes) {}
