package dev.muster.scheduler.nomad.live;

import java.net.URI;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Owns the source's threads: the stream follower, the status reporter and the pollers. */
final class NomadFetcher implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(NomadFetcher.class);
    private static final long FIRST_BACKOFF_MILLIS = 250;
    private static final long LONGEST_BACKOFF_MILLIS = 15_000;
    private static final long TICK_MILLIS = 250;

    private final NomadSettings settings;
    private final Batch.Sink batches;
    private final Consumer<Throwable> onFailure;
    private final Function<String, @Nullable String> environment;
    private final Failover failover;
    private final RiskPoller risks;
    private final CheckSchedule checkSchedule;
    private final CheckTargets checkTargets;
    private final SpecCache specCache;
    private final Sequencer sequencer;
    private final StreamFollower follower;
    private final LongAdder lines = new LongAdder();
    private final ExecutorService threads = Executors.newCachedThreadPool(new ExecutorThreadFactory("nomad"));

    /** @param onFailure is told of a bug in one of the threads. Failed calls to Nomad go into a {@link Batch.Status} */
    NomadFetcher(
            NomadSettings settings,
            Function<String, @Nullable String> environment,
            NomadSplit from,
            Batch.Sink batches,
            Consumer<Throwable> onFailure) {
        this.settings = settings;
        this.batches = batches;
        this.onFailure = onFailure;
        this.environment = environment;
        this.failover = new Failover(settings.nomad(), environment, from.roster(), threads);
        this.risks = new RiskPoller(failover, settings.retention(), from.risks());
        this.checkSchedule = new CheckSchedule(settings.checkInterval());
        this.checkTargets = new CheckTargets(
                settings.checkRate() > 0,
                !settings.consul().urls().isEmpty(),
                target -> checkSchedule.add(target, System.nanoTime()));
        this.specCache = new SpecCache(from.jobs());
        this.sequencer = new Sequencer(settings.name(), from.cursor(), specCache, batches, System::currentTimeMillis);
        this.follower = new StreamFollower(failover, sequencer, specCache, settings.relist(), threads, lines);
    }

    void start(MetricGroup metrics) {
        metrics.gauge("linesRead", lines::sum);
        metrics.gauge("gaps", () -> sequencer.cursor().gaps());
        metrics.gauge("lagMillis", sequencer::lagMillis);
        repeat(sequencer::reportStatusIfDue);
        repeat(this::follow);
        repeat(risks::pollDue);
        if (failover.hasStandby()) {
            repeat(risks::pollStandbys);
        }
        repeat(new DevicePoller(settings.deviceStatsInterval(), failover, specCache, batches, threads)::pollDue);
        if (settings.checkRate() > 0) {
            repeat(
                    new NomadCheckPoller(settings.checkRate(), failover, checkSchedule, batches, this::inBackground)
                            ::pollDue);
        }
        for (URI url : settings.consul().urls()) {
            ApiFactory consul = new ApiFactory(settings.consul(), url, environment);
            repeat(new ConsulPoller(consul, settings.checkInterval(), checkTargets, batches)::poll);
        }
    }

    CheckTargets checkTargets() {
        return checkTargets;
    }

    Roster roster() {
        return failover.roster();
    }

    RiskPoller risks() {
        return risks;
    }

    /** Reconnects with exponential backoff and jitter, until a connection ends without an error. */
    private void follow() throws InterruptedException {
        long backoff = FIRST_BACKOFF_MILLIS;
        while (true) {
            long began = System.currentTimeMillis();
            try {
                follower.run();
                return;
            } catch (NomadException e) {
                if (sequencer.failed(e.problem())) {
                    LOG.warn("Out of contact with {}: {}", settings.name(), e.problem());
                }
            }
            backoff = sequencer.confirmedSince(began)
                    ? FIRST_BACKOFF_MILLIS
                    : Math.min(backoff * 2, LONGEST_BACKOFF_MILLIS);
            Thread.sleep(ThreadLocalRandom.current().nextLong(backoff / 2, backoff));
        }
    }

    private void repeat(Step step) {
        inBackground(() -> {
            while (!threads.isShutdown()) {
                step.run();
                Thread.sleep(TICK_MILLIS);
            }
        });
    }

    private void inBackground(Step step) {
        threads.execute(() -> {
            try {
                step.run();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            } catch (RuntimeException | Error e) {
                onFailure.accept(e);
            }
        });
    }

    @Override
    public void close() {
        threads.shutdownNow();
        try {
            if (!threads.awaitTermination(10, TimeUnit.SECONDS)) {
                LOG.warn("A thread of the Nomad source has not ended");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    interface Step {
        void run() throws InterruptedException;
    }
}
