package dev.muster.input.update;

import dev.muster.state.cluster.JobId;
import java.util.List;

/**
 * An update in a scheduler's own terms, which can be turned into job and task records only with the job's state at
 * hand.
 *
 * @param format the name of the scheduler whose {@code step} does that
 * @param payload the scheduler's own record, serialized and free of secrets
 * @param drainingNodes the nodes that the update mentions; intake removes those that are not draining
 */
@SuppressWarnings("ArrayRecordComponent") // It is only carried, never compared.
public record NativeUpdate(String format, JobId job, byte[] payload, List<String> drainingNodes) {}
