package dev.muster.input.update;

import dev.muster.log.row.Reject;
import dev.muster.state.cluster.DeviceSample;
import dev.muster.state.cluster.Job;
import dev.muster.state.cluster.JobId;
import dev.muster.state.cluster.Node;
import dev.muster.state.cluster.Task;
import dev.muster.state.sla.Window;
import io.soabase.recordbuilder.core.RecordBuilder;
import org.jspecify.annotations.Nullable;

/**
 * The element type of every source. Exactly one of the nullable fields is set: Flink has no serializer for sealed types.
 *
 * <p>Its clock time is the Flink timestamp of the record that carries it.
 *
 * @param partial whether the next update of its job is part of the same change
 */
@RecordBuilder
public record Update(
        @Nullable Job job,
        @Nullable Task task,
        @Nullable Disruption disruption,
        @Nullable NativeUpdate nativeUpdate,
        @Nullable Node node,
        @Nullable DeviceSample devices,
        @Nullable Window window,
        @Nullable SourceStatus sourceStatus,
        @Nullable Trust trust,
        @Nullable ReaderWatermark readerWatermark,
        @Nullable Reject reject,
        @Nullable Packed packed,
        boolean partial) {

    /**
     * A job's update, already serialized. A source with worker threads serializes on those, which takes that work off
     * its single task thread. It stays so until it is applied, so the garbage collector copies a waiting batch cheaply.
     *
     * @param jobKey that of {@link JobId#key}
     */
    @SuppressWarnings("ArrayRecordComponent") // It is only carried, never compared.
    public record Packed(String jobKey, byte[] bytes) {}

    public static Update of(Job job) {
        return UpdateBuilder.builder().job(job).build();
    }

    public static Update of(Task task) {
        return UpdateBuilder.builder().task(task).build();
    }

    public static Update of(Disruption disruption) {
        return UpdateBuilder.builder().disruption(disruption).build();
    }

    public static Update of(NativeUpdate update) {
        return UpdateBuilder.builder().nativeUpdate(update).build();
    }

    public static Update of(Node node) {
        return UpdateBuilder.builder().node(node).build();
    }

    public static Update of(DeviceSample devices) {
        return UpdateBuilder.builder().devices(devices).build();
    }

    public static Update of(Window window) {
        return UpdateBuilder.builder().window(window).build();
    }

    public static Update of(SourceStatus sourceStatus) {
        return UpdateBuilder.builder().sourceStatus(sourceStatus).build();
    }

    public static Update of(Trust trust) {
        return UpdateBuilder.builder().trust(trust).build();
    }

    public static Update of(ReaderWatermark watermark) {
        return UpdateBuilder.builder().readerWatermark(watermark).build();
    }

    public static Update of(Reject reject) {
        return UpdateBuilder.builder().reject(reject).build();
    }

    public static Update of(Packed packed) {
        return UpdateBuilder.builder().packed(packed).build();
    }

    public Update asPartial() {
        return UpdateBuilder.builder(this).partial(true).build();
    }

    /** The job that it is about. Null if there is none, or if the update is packed. */
    public @Nullable JobId jobId() {
        if (task != null) {
            return task.job();
        }
        if (nativeUpdate != null) {
            return nativeUpdate.job();
        }
        if (job != null) {
            return job.id();
        }
        return disruption == null ? null : disruption.job();
    }

    /** The key of the job that it is about; null if there is none. */
    public @Nullable String jobKey() {
        JobId id = jobId();
        return packed != null ? packed.jobKey() : id == null ? null : id.key();
    }

    /** Whether it is a task that gives only the id of its node, to which the intake adds the name. */
    public boolean lacksNodeName() {
        return task != null && task.node() != null && task.nodeName() == null;
    }
}
