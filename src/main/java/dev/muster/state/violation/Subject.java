package dev.muster.state.violation;

import dev.muster.state.cluster.JobId;
import dev.muster.state.cluster.Node;
import io.soabase.recordbuilder.core.RecordBuilder;
import org.jspecify.annotations.Nullable;

/** What a violation is about. The fields that its rule does not use are null. */
@RecordBuilder
public record Subject(
        @Nullable String namespace,
        @Nullable String job,
        @Nullable String group,
        @Nullable String node,
        @Nullable String nodeName,
        @Nullable String device) {

    /** The cluster as a whole. */
    public static final Subject CLUSTER = SubjectBuilder.builder().build();

    public static SubjectBuilder of(JobId id) {
        return SubjectBuilder.builder().namespace(id.namespace()).job(id.job());
    }

    public static SubjectBuilder of(Node node) {
        return SubjectBuilder.builder().node(node.id()).nodeName(node.name());
    }

    /** Null if it is no job, nor a part of one. */
    public @Nullable JobId jobId() {
        return namespace == null || job == null ? null : new JobId(namespace, job);
    }
}
