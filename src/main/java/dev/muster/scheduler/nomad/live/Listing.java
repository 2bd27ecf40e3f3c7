package dev.muster.scheduler.nomad.live;

import dev.muster.scheduler.nomad.JobChanges;
import dev.muster.state.cluster.Node;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The whole cluster, as read by many calls.
 *
 * @param index every write up to it is included; later ones may be
 * @param highest the highest index of any answer
 * @param rejected why some objects could not be read, if any could not
 */
record Listing(
        long index,
        long highest,
        List<Node> nodes,
        List<JobChanges> jobs,
        Batch.ExistingIds existingIds,
        @Nullable String rejected) {}
