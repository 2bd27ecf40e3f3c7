package dev.muster.local;

import dev.muster.config.Endpoint;
import dev.muster.config.Settings;
import dev.muster.job.MusterJob;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * Checkpoints a live run at the usual interval only while its rows change. On the heap a checkpoint writes all state,
 * which would be most of a quiet run's work. Flink's own checkpoints go on, at a longer interval.
 */
final class CheckpointsOnChange {
    static final Duration QUIET_INTERVAL = Duration.ofSeconds(30);

    /** The pause after a failed trigger, as when the job is still starting. */
    private static final Duration RETRY = Duration.ofSeconds(1);

    private final Supplier<CompletableFuture<?>> trigger;
    private final LongSupplier nanos;

    private @Nullable CompletableFuture<?> last;
    private long lastNanos;
    private long lastChanges;

    CheckpointsOnChange(Supplier<CompletableFuture<?>> trigger, LongSupplier nanos) {
        this.trigger = trigger;
        this.nanos = nanos;
    }

    /** False if the user set an interval, or for Kafka output, which writes a {@code sources} row per checkpoint. */
    static boolean suits(Settings settings) {
        return settings.live()
                && !(settings.output() instanceof Endpoint.Kafka)
                && !Configuration.fromMap(settings.flink()).contains(CheckpointingOptions.CHECKPOINTING_INTERVAL);
    }

    /** @param changes a count that rises with every changed row */
    void takeIfDue(long changes) {
        if (last == null || (last.isDone() && isDue(last.isCompletedExceptionally(), changes))) {
            lastNanos = nanos.getAsLong();
            lastChanges = changes;
            last = trigger.get();
        }
    }

    private boolean isDue(boolean failed, long changes) {
        Duration pause = failed ? RETRY : MusterJob.CHECKPOINT_INTERVAL;
        return (failed || changes != lastChanges) && nanos.getAsLong() - lastNanos >= pause.toNanos();
    }
}
