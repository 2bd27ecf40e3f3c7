package dev.muster.job;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import org.apache.flink.runtime.checkpoint.Checkpoints;
import org.apache.flink.runtime.checkpoint.metadata.CheckpointMetadata;
import org.apache.flink.runtime.state.filesystem.AbstractFsCheckpointStorageAccess;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.jspecify.annotations.Nullable;

/**
 * What the metadata of a checkpoint or savepoint tells without a job being started from it.
 *
 * @param id rises from each checkpoint to the next, also across a restore
 * @param cluster null if the metadata names none
 */
public record CheckpointInfo(long id, @Nullable String cluster) {
    private static final String CLUSTER_UID = "cluster:";

    /** Flink lists every operator's uid in the metadata, so an operator that does nothing can carry the name there. */
    static <T> void storeCluster(DataStream<T> anyQuietStream, String cluster) {
        anyQuietStream
                .sinkTo(new DiscardingSink<>())
                .uid(CLUSTER_UID + cluster)
                .name("cluster")
                .setParallelism(1);
    }

    /**
     * Reads it from a path as {@code flink run -s} takes it.
     *
     * @throws IOException if the metadata is out of reach or damaged
     */
    public static CheckpointInfo read(String path) throws IOException {
        try (DataInputStream in = new DataInputStream(
                new BufferedInputStream(AbstractFsCheckpointStorageAccess.resolveCheckpointPointer(path)
                        .getMetadataHandle()
                        .openInputStream()))) {
            CheckpointMetadata metadata =
                    Checkpoints.loadCheckpointMetadata(in, CheckpointInfo.class.getClassLoader(), path);
            return new CheckpointInfo(
                    metadata.getCheckpointId(),
                    metadata.getOperatorStates().stream()
                            .flatMap(operator -> operator.getOperatorUid().stream())
                            .filter(uid -> uid.startsWith(CLUSTER_UID))
                            .map(uid -> uid.substring(CLUSTER_UID.length()))
                            .findFirst()
                            .orElse(null));
        } catch (RuntimeException e) {
            // Flink's parser trusts its input, so damage can show as any exception.
            throw new IOException(e);
        }
    }
}
