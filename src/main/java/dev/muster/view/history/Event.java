package dev.muster.view.history;

import dev.muster.state.cluster.UpdateStatus;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One thing that happened.
 *
 * @param event what happened, in one word of its kind's vocabulary
 * @param window the id of a maintenance window
 * @param version the job's, after a release
 * @param since when the trouble or period began that this event belongs to
 * @param until when it ended, on the event that closes it
 * @param subject the job or node, for people
 * @param summary the details, for people
 */
@RecordBuilder
public record Event(
        Instant time,
        String cluster,
        Kind kind,
        String event,
        @Nullable String rule,
        @Nullable String severity,
        @Nullable String namespace,
        @Nullable String job,
        @Nullable String group,
        @Nullable String node,
        @Nullable String nodeName,
        @Nullable String device,
        @Nullable String window,
        @Nullable Long version,
        @Nullable UpdateStatus updateStatus,
        @Nullable Instant since,
        @Nullable Instant until,
        @Nullable String subject,
        @Nullable String summary) {

    static EventBuilder at(Instant time, String cluster, Kind kind, String event) {
        return EventBuilder.builder().time(time).cluster(cluster).kind(kind).event(event);
    }
}
