package dev.muster.connector.alertmanager;

import dev.muster.config.AlertSettings;
import dev.muster.input.update.Trust;
import dev.muster.rules.sla.SlaLogic;
import dev.muster.state.sla.Silences;
import dev.muster.state.sla.SlaEvent;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichFlatMapFunction;
import org.apache.flink.util.Collector;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;
import org.jspecify.annotations.Nullable;

/**
 * Polls Alertmanager's silences, and hands the maintenance windows among them to the {@code sla} stage.
 *
 * <p>The verdicts of trust are its clock, since they come every second. As a source it would have a watermark of its
 * own, and an Alertmanager that is away could hold up the job. It needs no state: each list replaces the last.
 */
public final class SilencePoller extends RichFlatMapFunction<Trust, SlaEvent> {
    private static final long serialVersionUID = 1L;

    private static final Duration INTERVAL = Duration.ofSeconds(10);
    private static final Duration TIMEOUT = Duration.ofSeconds(5);

    /** Long enough for a restart of Muster or of Alertmanager. */
    private static final Duration VALIDITY = Duration.ofMinutes(2);

    private final AlertSettings settings;
    private final String cluster;

    private transient SilenceReader reader;
    private transient ExecutorService thread;
    private transient @Nullable Future<Optional<Silences>> poll;
    private transient long nextPoll;

    /** Whether the stage is known to have no silences, so that another empty list would tell it nothing. */
    private transient boolean cleared;

    public SilencePoller(AlertSettings settings, String cluster) {
        this.settings = settings;
        this.cluster = cluster;
    }

    @Override
    public void open(OpenContext context) {
        reader = new SilenceReader(
                settings.urls().stream()
                        .map(url -> new AlertmanagerApi(url, settings, TIMEOUT))
                        .toList(),
                cluster);
        thread = Executors.newSingleThreadExecutor(new ExecutorThreadFactory("silences"));
    }

    @Override
    public void flatMap(Trust tick, Collector<SlaEvent> out) throws InterruptedException, ExecutionException {
        long now = tick.judgedAt();
        if (poll != null && poll.isDone()) {
            poll.get().ifPresent(silences -> {
                if (!cleared || !silences.windows().isEmpty()) {
                    SlaLogic.events(silences, now).forEach(out::collect);
                }
                cleared = silences.windows().isEmpty();
            });
            poll = null;
        }
        if (poll == null && now >= nextPoll) {
            nextPoll = now + INTERVAL.toMillis();
            poll = thread.submit(() -> reader.read(now).map(found -> new Silences(found, now + VALIDITY.toMillis())));
        }
    }

    @Override
    public void close() {
        if (thread != null) {
            thread.shutdownNow();
        }
    }
}
