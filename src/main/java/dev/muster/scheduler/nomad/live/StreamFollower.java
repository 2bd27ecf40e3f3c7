package dev.muster.scheduler.nomad.live;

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
 * of an idle stream. It first reconnects, and lists the cluster if the write is still missing.
 */
final class StreamFollower {
    private static final Logger LOG = LoggerFactory.getLogger(StreamFollower.class);
    private static final Duration PROBE_INTERVAL = Duration.ofMillis(900);
    private static final Duration QUIET = Duration.ofSeconds(1);
    private static final Duration HEARTBEAT_TIMEOUT = Duration.ofSeconds(65);
    private static final long STEP_MILLIS = 50;

    /** The pause after a listing, as a multiple of its duration. It limits repair listings to a fifth of the time. */
    private static final int COOLDOWN_FACTOR = 4;

    private final Sequencer sequencer;
    private final SpecCache specCache;
    private final Duration relistInterval;
    private final ExecutorService threads;
    private final LongAdder lines;
    private @Nullable Future<Listing> listing;
    private long listingBegan;
    private long lastListingEnded = System.nanoTime();
    private long cooldownNanos;

    StreamFollower(
            Sequencer sequencer,
            SpecCache specCache,
            Duration relistInterval,
            ExecutorService threads,
            LongAdder lines) {
        this.sequencer = sequencer;
        this.specCache = specCache;
        this.relistInterval = relistInterval;
        this.threads = threads;
        this.lines = lines;
    }

    /** Runs one connection, and returns when a new one is needed. */
    void run(NomadApi api) throws NomadException, InterruptedException {
        // A refused stream gives no reason, so the probe goes first and names what the token lacks.
        IndexProbe first = IndexProbe.take(api, sequencer.cursor());
        Cursor from = sequencer.connecting(first);
        try (EventStream stream = EventStream.open(api, from, sequencer, threads, lines)) {
            sequencer.connected(first);
            LOG.debug("Following Nomad from index {}", from.frameIndex());
            while (!stream.ended() && !stream.silentFor(HEARTBEAT_TIMEOUT)) {
                long began = System.nanoTime();
                IndexProbe probe = IndexProbe.take(api, sequencer.cursor());
                // A stream covers only the namespaces that existed when it was opened.
                if (probe.rewound() || probe.namespaces() != first.namespaces()) {
                    return;
                }
                sequencer.probed(probe);
                if (listing == null) {
                    IndexProbe unconfirmed = stream.silentFor(QUIET) ? sequencer.unconfirmedFor(QUIET) : null;
                    long sinceListing = System.nanoTime() - lastListingEnded;
                    if (sequencer.needsListing() || sinceListing >= relistInterval.toNanos()) {
                        startListing(api, probe);
                    } else if (unconfirmed != null && unconfirmed.index() > first.index()) {
                        return;
                    } else if ((unconfirmed != null || specCache.volumes().wanted()) && sinceListing >= cooldownNanos) {
                        startListing(api, probe);
                    }
                }
                do {
                    Thread.sleep(STEP_MILLIS);
                    finishListing();
                } while (System.nanoTime() - began < PROBE_INTERVAL.toNanos() && !stream.ended());
            }
        } finally {
            if (listing != null) {
                listing.cancel(true);
                listing = null;
            }
        }
    }

    private void startListing(NomadApi api, IndexProbe before) {
        Cursor cursor = sequencer.listingBegins();
        listingBegan = System.nanoTime();
        listing = threads.submit(() -> new Lister(api, specCache, threads, before, cursor).list());
    }

    private void finishListing() throws NomadException, InterruptedException {
        if (listing == null || !listing.isDone()) {
            return;
        }
        try {
            sequencer.listed(ParallelCalls.result(listing));
            lastListingEnded = System.nanoTime();
            cooldownNanos = (lastListingEnded - listingBegan) * COOLDOWN_FACTOR;
        } catch (NomadException e) {
            sequencer.listingFailed();
            throw e;
        } finally {
            listing = null;
        }
    }
}
