package dev.muster.state.source;

import dev.muster.state.cluster.Job;
import dev.muster.state.cluster.JobId;
import dev.muster.state.cluster.Node;
import dev.muster.state.cluster.Task;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An update from Kafka that waits for the slower partitions. Exactly one of its nullable fields is set.
 *
 * @param request a disruption request, as JSON
 */
public record HeldUpdate(
        long clock,
        @Nullable Job job,
        @Nullable Task task,
        @Nullable Node node,
        @Nullable Native nativeUpdate,
        @Nullable String request) {

    /** An update in a scheduler's own terms, with its payload as JSON. */
    public record Native(String format, JobId job, String payload, List<String> drainingNodes) {}

    /** One subtask's updates, in order of arrival. Flink keeps an offset for each element of a list state in its metadata. */
    public record Batch(List<HeldUpdate> updates) {}
}
