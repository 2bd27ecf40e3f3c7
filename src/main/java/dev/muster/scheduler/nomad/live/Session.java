package dev.muster.scheduler.nomad.live;

import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One connection to the event stream, and the probes and listings that go with it.
 *
 * <p>A stream can fall silent with its socket open, and some writes have no event. Both look alike: a probe is ahead of
 * a quiet stream. A new connection cures the first; if that does not deliver the write either, a listing does.
 */
final class Session {
    private static final Logger LOG = LoggerFactory.getLogger(Session.class);
    private static final Duration PROBE_INTERVAL = Duration.ofMillis(900);
    private static final Duration QUIET = Duration.ofSeconds(1);
    private static final Duration TWO_MISSED_BEATS = Duration.ofSeconds(65);
    private static final long STEP_MILLIS = 50;

    private final NomadApi api;
    private final Sequencer sequencer;
    private final SpecCache specCache;
    private final ListSchedule schedule;
    private final ExecutorService threads;
    private final LongAdder lines;
    private @Nullable Future<Listing> listing;
    private long listingBegan;

    Session(
            NomadApi api,
            Sequencer sequencer,
            SpecCache specCache,
            ListSchedule schedule,
            ExecutorService threads,
            LongAdder lines) {
        this.api = api;
        this.sequencer = sequencer;
        this.specCache = specCache;
        this.schedule = schedule;
        this.threads = threads;
        this.lines = lines;
    }

    /** Returns when it is time for a new connection. */
    void run() throws NomadException, InterruptedException {
        // A refused stream gives no reason, so the probe goes first and names what the token lacks.
        IndexProbe first = IndexProbe.take(api, sequencer.cursor());
        Cursor from = sequencer.connecting(first);
        try (EventStream stream = EventStream.open(api, from, sequencer, threads, lines)) {
            sequencer.connected(first);
            LOG.debug("Following Nomad from index {}", from.frameIndex());
            while (!stream.ended() && !stream.silentFor(TWO_MISSED_BEATS)) {
                long began = System.nanoTime();
                IndexProbe probe = IndexProbe.take(api, sequencer.cursor());
                // A stream covers only the namespaces that existed when it was opened.
                if (probe.rewound() || probe.namespaces() != first.namespaces()) {
                    return;
                }
                sequencer.probed(probe);
                if (listing == null) {
                    IndexProbe unexplained = stream.silentFor(QUIET) ? sequencer.unexplainedFor(QUIET) : null;
                    if (sequencer.owesListing() || schedule.due()) {
                        startListing(probe);
                    } else if (unexplained != null && unexplained.index() > first.index()) {
                        return;
                    } else if (unexplained != null && schedule.rested()) {
                        startListing(probe);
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
            }
        }
    }

    private void startListing(IndexProbe before) {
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
            schedule.listed(listingBegan);
        } catch (NomadException e) {
            sequencer.listingFailed();
            throw e;
        } finally {
            listing = null;
        }
    }
}
