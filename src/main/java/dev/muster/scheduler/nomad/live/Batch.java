package dev.muster.scheduler.nomad.live;

import dev.muster.input.update.SourceStatus;
import dev.muster.log.row.Reject;
import dev.muster.scheduler.nomad.JobChanges;
import dev.muster.state.cluster.DeviceReading;
import dev.muster.state.cluster.JobId;
import dev.muster.state.cluster.Node;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the fetcher's threads hand to the reader. All of a batch gets one clock time. */
sealed interface Batch {

    /** Takes batches from any thread, and blocks while the reader is behind. */
    interface Sink {
        void put(Batch batch) throws InterruptedException;
    }

    /**
     * A frame or a listing, which moves the clock to its arrival.
     *
     * @param existingIds null for a frame
     */
    record Changes(
            Cursor cursor,
            long arrival,
            List<Node> nodes,
            List<JobChanges> jobs,
            @Nullable ExistingIds existingIds,
            @Nullable Reject reject)
            implements Batch {}

    /** Every job and node that exists. One that is missing, and not newer than {@code version}, is gone. */
    record ExistingIds(long version, Set<JobId> jobs, Set<String> nodes) {}

    /** A source status. If {@code confirmed} is set, the watermark advances to it. */
    record Status(SourceStatus sourceStatus, @Nullable Long confirmed) implements Batch {}

    /** A poll of one node's devices. */
    record Sample(String node, List<DeviceReading> readings) implements Batch {}

    /** A poll of service checks. */
    record CheckResults(List<CheckResult> results) implements Batch {}

    /** Input that could not be used. */
    record Rejected(Reject reject) implements Batch {}
}
