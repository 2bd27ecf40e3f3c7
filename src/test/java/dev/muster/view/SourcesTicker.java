package dev.muster.view;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.log.row.SourcesRow;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Keeps rewriting the {@code sources} row of a folder, as a running Muster does. */
public final class SourcesTicker implements AutoCloseable {
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
    private final ScheduledFuture<?> beats;

    public SourcesTicker(WrittenOutput output, Supplier<SourcesRow> row) {
        output.write(row.get());
        beats = thread.scheduleWithFixedDelay(() -> output.write(row.get()), 100, 100, TimeUnit.MILLISECONDS);
    }

    @Override
    public void close() throws InterruptedException {
        beats.cancel(false);
        thread.shutdown();
        assertThat(thread.awaitTermination(1, TimeUnit.MINUTES)).isTrue();
    }
}
