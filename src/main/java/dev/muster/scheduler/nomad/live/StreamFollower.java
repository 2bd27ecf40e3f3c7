package dev.muster.scheduler.nomad.live;

import dev.muster.scheduler.nomad.live.Failover.Contact;
import dev.muster.scheduler.nomad.live.Lister.Listing;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Follows the event stream, one connection at a time, and runs the index probes and listings that verify it.
 *
 * <p>A stream can stall with its socket open, and some writes have no event. Both show as a probe whose index is ahead
 * of an idle stream. It first reconnects, to another server if there is one, and lists the cluster if the write is still
 * missing.
 */
final class StreamFollower {
    private static final Logger LOG = LoggerFactory.getLogger(StreamFollower.class);
    private static final Duration PROBE_INTERVAL = Duration.ofMillis(900);
    private static final Duration QUIET = Duration.ofSeconds(1);
    private static final Duration HEARTBEAT_TIMEOUT = Duration.ofSeconds(65);
    private static final Duration WAITING = Duration.ofMillis(10);
    private static final long STEP_MILLIS = 50;

    /** How long a write may be overdue where a reconnect would abort a listing, or the stream still moves. */
    private static final Duration PATIENCE = Duration.ofSeconds(7);

    /** The pause after a listing, as a multiple of its duration. It limits repair listings to a fifth of the time. */
    private static final int COOLDOWN_FACTOR = 4;

    private final Failover failover;
    private final Sequencer sequencer;
    private final SpecCache specCache;
    private final Duration relistInterval;
    private final ExecutorService threads;
    private final LongAdder lines;
    private @Nullable Future<Listing> listing;
    private boolean listingFailed;
    private long listingBegan;
    private long lastListingEnded = System.nanoTime();
    private long cooldownNanos;

    StreamFollower(
            Failover failover,
            Sequencer sequencer,
            SpecCache specCache,
            Duration relistInterval,
            ExecutorService threads,
            LongAdder lines) {
        this.failover = failover;
        this.sequencer = sequencer;
        this.specCache = specCache;
        this.relistInterval = relistInterval;
        this.threads = threads;
        this.lines = lines;
    }

    /** Runs one connection, and returns when a new one is needed. */
    void run() throws NomadException, InterruptedException {
        Contact connection = failover.connect(sequencer.cursor());
        Cursor from = sequencer.connecting(connection.probe());
        try (EventStream stream = EventStream.open(connection.api(), from, sequencer, threads, lines)) {
            sequencer.connected(connection.probe());
            LOG.debug("Following {} from index {}", connection.url(), from.frameIndex());
            follow(connection, stream);
        } catch (NomadException e) {
            failover.avoidCurrent();
            throw e;
        } finally {
            if (listing != null) {
                listing.cancel(true);
                listing = null;
            }
        }
    }

    private void follow(Contact connection, EventStream stream) throws NomadException, InterruptedException {
        IndexProbe first = connection.probe();
        while (!stream.ended()) {
            long began = System.nanoTime();
            Contact answer = failover.probe(connection, sequencer.cursor());
            IndexProbe probe = answer.probe();
            // A stream covers only the namespaces that existed when it was opened.
            if (!answer.url().equals(connection.url()) || probe.rewound() || probe.namespaces() != first.namespaces()) {
                return;
            }
            sequencer.probed(probe);
            if (stalled(stream, first)) {
                failover.avoidCurrent();
                return;
            }
            if (listing == null && listingDue(stream)) {
                startListing(connection.api(), probe);
            }
            do {
                Thread.sleep(STEP_MILLIS);
                if (listing != null && listing.isDone() && !finishListing(listing)) {
                    return;
                }
            } while (System.nanoTime() - began < PROBE_INTERVAL.toNanos() && !stream.ended());
        }
    }

    /** Whether the stream fails to bring a write that was made since it opened. */
    private boolean stalled(EventStream stream, IndexProbe first) {
        if (stream.silentFor(HEARTBEAT_TIMEOUT)) {
            return true;
        }
        if (sequencer.needsListing()) {
            return false;
        }
        if (stream.silentFor(QUIET) && sequencer.overdueIndex(listing == null ? QUIET : PATIENCE) > first.index()) {
            return true;
        }
        // A server that lags keeps sending. That the reader waits for it at all shows that the backlog is not Muster's.
        return failover.hasStandby() && stream.silentFor(WAITING) && sequencer.overdueIndex(PATIENCE) > first.index();
    }

    private boolean listingDue(EventStream stream) {
        long sinceListing = System.nanoTime() - lastListingEnded;
        boolean repair = (stream.silentFor(QUIET) && sequencer.overdueIndex(QUIET) > 0)
                || specCache.volumes().wanted();
        return sequencer.needsListing()
                || sinceListing >= relistInterval.toNanos()
                || (repair && sinceListing >= cooldownNanos);
    }

    private void startListing(NomadApi api, IndexProbe before) {
        Cursor cursor = sequencer.listingBegins();
        Runnable step = sequencer.progress().listing();
        listingBegan = System.nanoTime();
        listing = threads.submit(() -> new Lister(api, specCache, threads, step, before, cursor).list());
    }

    /**
     * Returns false after a first failure, which a dying server or an election also causes. The stream is complete
     * without a routine listing, so only a second failure in a row stops the clock.
     */
    private boolean finishListing(Future<Listing> done) throws NomadException, InterruptedException {
        listing = null;
        try {
            sequencer.listed(ParallelCalls.result(done));
        } catch (NomadException e) {
            if (listingFailed) {
                sequencer.listingFailed();
                throw e;
            }
            listingFailed = true;
            failover.avoidCurrent();
            return false;
        }
        listingFailed = false;
        lastListingEnded = System.nanoTime();
        cooldownNanos = (lastListingEnded - listingBegan) * COOLDOWN_FACTOR;
        return true;
    }
}
