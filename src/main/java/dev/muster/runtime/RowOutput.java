package dev.muster.runtime;

import dev.muster.log.RecordWriter;
import dev.muster.log.SerializedRecord;
import java.nio.charset.StandardCharsets;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What the {@link RowEmitter}s of one operator share. */
public final class RowOutput {
    private final StageConfig config;
    private final Epoch epoch;
    private final long salt;
    private final Consumer<SerializedRecord> out;
    private @Nullable RecordWriter writer;

    public RowOutput(StageConfig config, Epoch epoch, Consumer<SerializedRecord> out) {
        UUID place = config.destination() == null
                ? UUID.randomUUID()
                : UUID.nameUUIDFromBytes(
                        (config.cluster() + "\n" + config.destination()).getBytes(StandardCharsets.UTF_8));
        this.config = config;
        this.epoch = epoch;
        this.salt = place.getLeastSignificantBits();
        this.out = out;
    }

    RecordWriter writer() {
        if (writer == null) {
            writer = new RecordWriter(config.cluster(), epoch.get());
        }
        return writer;
    }

    /** Resolves the epoch, so that the next checkpoint stores it even if no record has been written yet. */
    public void storeEpoch() {
        var unused = writer();
    }

    /**
     * Is mixed into the digest of each written row. It changes with {@link StageConfig#destination}; then no stored
     * digest matches, and every row is written again.
     */
    long salt() {
        return salt;
    }

    /** Whether the output keeps what was written after the checkpoint that is restored. */
    boolean mayHaveLeftovers() {
        return config.destination() == null;
    }

    void emit(SerializedRecord record) {
        out.accept(record);
    }
}
