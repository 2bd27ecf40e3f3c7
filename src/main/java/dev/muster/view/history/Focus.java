package dev.muster.view.history;

import dev.muster.log.RecordCodec;
import dev.muster.log.read.Cluster;
import dev.muster.log.read.KnownNode;
import dev.muster.log.row.ViolationRow;
import dev.muster.state.cluster.JobId;
import dev.muster.view.report.Episodes;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The cluster, and the job or node or both, to which a history is narrowed. */
record Focus(Cluster cluster, @Nullable JobId job, @Nullable KnownNode node) {
    /** What it is, for people; null if it is the whole cluster. */
    @Nullable
    String subject() {
        if (node == null) {
            return job == null ? null : cluster.rows().jobName(job);
        }
        return (job == null ? "node " : cluster.rows().jobName(job) + " on ") + node.name();
    }

    /** The kinds of events that can concern it. */
    Set<Kind> kinds() {
        return job == null && node != null
                ? EnumSet.of(Kind.BLIND, Kind.NODE, Kind.EPISODE)
                : EnumSet.allOf(Kind.class);
    }

    /** Accepts the keys of the cluster's rows. */
    Predicate<String> clusterKeys() {
        String prefix = RecordCodec.key(cluster.name(), List.of()) + "/";
        return key -> key.startsWith(prefix);
    }

    /** Accepts the keys of the job's rows, in a stream whose keys begin with a job. */
    Predicate<String> jobKeys() {
        if (job == null) {
            return clusterKeys();
        }
        String whole = RecordCodec.key(cluster.name(), List.of(job.namespace(), job.job()));
        String prefix = whole + "/";
        return key -> key.equals(whole) || key.startsWith(prefix);
    }

    /** A name also takes in the nodes that had it before a rebuild. */
    boolean isNode(@Nullable String id, @Nullable String name) {
        return node == null || node.id().equals(id) || node.name().equals(name);
    }

    /** An episode on the source concerns everything. */
    boolean concerns(ViolationRow episode) {
        if (episode.job() == null && episode.node() == null) {
            return true;
        }
        return (job == null || Episodes.concerns(episode, job) || onChild(episode, job))
                && (node == null || Episodes.concerns(episode, node) || isNode(episode.node(), episode.nodeName()));
    }

    /** A child that has been removed is known only by its id, which in Nomad starts with its parent's. */
    private boolean onChild(ViolationRow episode, JobId parent) {
        return Episodes.onChild(episode, parent, cluster.rows())
                || (parent.namespace().equals(episode.namespace())
                        && episode.job() != null
                        && episode.job().startsWith(parent.job() + "/"));
    }
}
