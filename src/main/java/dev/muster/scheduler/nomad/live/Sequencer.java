package dev.muster.scheduler.nomad.live;

import static java.util.Objects.requireNonNullElse;

import dev.muster.input.update.SourceStatus;
import dev.muster.log.row.Reject;
import dev.muster.log.row.SourceState;
import dev.muster.scheduler.nomad.Frame;
import dev.muster.scheduler.nomad.JobChanges;
import dev.muster.scheduler.nomad.NodeSpec;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Puts frames, listings and probes in one order, and decides how far they can be trusted.
 *
 * <p>A probe is <em>confirmed</em> once every write up to its index has been handed over, by the stream or by a listing.
 * Only that moves time in silence, and only that counts as hearing from Nomad.
 *
 * <p>At the first start and after a loss, frames are <em>held</em> until a listing has filled the hole: on top of it they
 * would show a cluster that never was.
 */
final class Sequencer {
    private static final long PULSE_MILLIS = 1_000;
    private static final long LIVE_MILLIS = 10_000;
    private static final int MAX_HELD = 50_000;

    private final String source;
    private final SpecCache specCache;
    private final Batch.Sink batches;
    private final LongSupplier wallClock;
    private final long started;
    private final Deque<IndexProbe> unconfirmed = new ArrayDeque<>();
    private final Deque<Received> held = new ArrayDeque<>();
    private volatile Cursor cursor;
    private volatile @Nullable Long confirmed;

    /** Every write up to this index has been handed over. */
    private long accounted;

    /** Frames up to this index are history that a listing has replaced. */
    private long replaced;

    private long namespaces = -1;
    private boolean holding;
    private boolean owesListing = true;
    private boolean lossSinceListingBegan;
    private boolean lastListingFailed;

    /** Whether this connection is known to join on to what came before it. */
    private boolean joined;

    private @Nullable String problem;
    private @Nullable SourceState lastState;
    private long lastPulse;

    private record Received(Frame frame, @Nullable String rejected) {}

    Sequencer(String source, Cursor from, SpecCache specCache, Batch.Sink batches, LongSupplier wallClock) {
        this.source = source;
        this.cursor = from;
        this.specCache = specCache;
        this.batches = batches;
        this.wallClock = wallClock;
        this.started = wallClock.getAsLong();
        this.accounted = from.frameIndex();
        this.holding = from.frameIndex() == 0;
    }

    Cursor cursor() {
        return cursor;
    }

    long lagMillis() {
        return wallClock.getAsLong() - requireNonNullElse(confirmed, started);
    }

    boolean confirmedSince(long time) {
        Long last = confirmed;
        return last != null && last >= time;
    }

    synchronized boolean owesListing() {
        return owesListing;
    }

    /** Begins a connection, and says where its stream starts. */
    synchronized Cursor connecting(IndexProbe probe) {
        joined = false;
        held.clear();
        unconfirmed.clear();
        if (probe.rewound()) {
            cursor = cursor.rewound();
            accounted = 0;
            replaced = 0;
            specCache.distrust();
            hold();
        } else if (namespaces >= 0 && namespaces != probe.namespaces()) {
            hold();
        }
        namespaces = probe.namespaces();
        return cursor;
    }

    /** The stream has opened since this probe was taken. */
    synchronized void connected(IndexProbe probe) throws InterruptedException {
        if (!lastListingFailed) {
            problem = null;
        }
        unconfirmed.addFirst(probe);
        confirm();
    }

    /** Notes a failure, and says whether it is news. */
    synchronized boolean failed(String why) throws InterruptedException {
        boolean news = !why.equals(problem);
        problem = why;
        unconfirmed.clear();
        if (news) {
            sourceStatus(null);
        }
        return news;
    }

    /** Takes a probe that began after the stream opened. */
    synchronized void probed(IndexProbe probe) throws InterruptedException {
        joined |= probe.index() <= accounted;
        unconfirmed.add(probe);
        confirm();
    }

    /** The oldest probe that has waited this long for its writes, if any. */
    synchronized @Nullable IndexProbe unexplainedFor(Duration wait) {
        IndexProbe oldest = unconfirmed.peek();
        return oldest != null && wallClock.getAsLong() - oldest.time() >= wait.toMillis() ? oldest : null;
    }

    synchronized void received(Frame frame, @Nullable String rejected) throws InterruptedException, NomadException {
        // Nomad starts later, and says nothing, if the index asked for has left its buffer.
        if (!joined && frame.index() > accounted) {
            lost();
        }
        joined = true;
        if (!holding) {
            pass(new Received(frame, rejected));
            confirm();
        } else if (held.size() < MAX_HELD) {
            held.add(new Received(frame, rejected));
        } else {
            throw new NomadException("Nomad changes faster than it can be listed");
        }
    }

    /** A whole line could not be read, so only a listing can tell what it said. */
    synchronized void unreadable(String cause) throws InterruptedException {
        batches.put(new Batch.Rejected(new Reject(source, cursor.frameIndex() + 1, cause)));
        lost();
    }

    private void lost() {
        if (!holding) {
            cursor = cursor.afterGap();
        }
        hold();
    }

    private void hold() {
        holding = true;
        owesListing = true;
        lossSinceListingBegan = true;
    }

    synchronized Cursor listingBegins() {
        lossSinceListingBegan = false;
        return cursor;
    }

    synchronized void listingFailed() {
        owesListing = true;
        lastListingFailed = true;
    }

    synchronized void listed(Listing listing) throws InterruptedException {
        if (lossSinceListingBegan) {
            return;
        }
        cursor = cursor.havingSeen(listing.highest());
        batches.put(new Batch.Changes(
                cursor,
                wallClock.getAsLong(),
                listing.nodes(),
                listing.jobs(),
                listing.existingIds(),
                reject(listing.index(), listing.rejected())));
        specCache.retain(listing.existingIds());
        accounted = Math.max(accounted, listing.index());
        replaced = holding ? listing.index() : replaced;
        holding = false;
        owesListing = false;
        lastListingFailed = false;
        joined = true;
        problem = null;
        while (!held.isEmpty()) {
            pass(held.remove());
        }
        confirm();
    }

    /** A restarting server replays old frames. One with the last index is kept: two frames can share an index. */
    private void pass(Received received) throws InterruptedException {
        Frame frame = received.frame();
        if (frame.index() < cursor.frameIndex()) {
            return;
        }
        Cursor next = cursor.atFrame(frame.index());
        if (frame.index() > replaced) {
            batches.put(new Batch.Changes(
                    next,
                    wallClock.getAsLong(),
                    frame.nodes().stream().map(NodeSpec::node).toList(),
                    state() == SourceState.LIVE
                            ? frame.jobs()
                            : frame.jobs().stream()
                                    .map(JobChanges::arrivingLate)
                                    .toList(),
                    null,
                    reject(frame.index(), received.rejected())));
            specCache.add(frame);
        } else {
            // Nothing to tell, but a checkpoint should resume from here.
            batches.put(new Batch.Changes(next, 0, List.of(), List.of(), null, null));
        }
        cursor = next;
        accounted = Math.max(accounted, frame.index());
    }

    private @Nullable Reject reject(long index, @Nullable String cause) {
        return cause == null ? null : new Reject(source, index, cause);
    }

    private void confirm() throws InterruptedException {
        Long time = null;
        while (!owesListing && !unconfirmed.isEmpty() && unconfirmed.element().index() <= accounted) {
            time = unconfirmed.remove().time();
        }
        if (time != null) {
            confirmed = time;
            sourceStatus(time);
        }
    }

    synchronized void pulseIfDue() throws InterruptedException {
        if (state() != lastState || Math.abs(wallClock.getAsLong() - lastPulse) >= PULSE_MILLIS) {
            sourceStatus(null);
        }
    }

    private void sourceStatus(@Nullable Long justConfirmed) throws InterruptedException {
        lastState = state();
        lastPulse = wallClock.getAsLong();
        // A frame moves the watermark to its arrival even if more are on their way, hence completeTo.
        SourceStatus sourceStatus = new SourceStatus(
                source, lastState, confirmed, requireNonNullElse(confirmed, 0L), cursor.gaps(), problem, false);
        batches.put(new Batch.Status(sourceStatus, justConfirmed));
    }

    private SourceState state() {
        if (problem != null) {
            return SourceState.STALE;
        }
        return owesListing || lagMillis() > LIVE_MILLIS ? SourceState.CATCHING_UP : SourceState.LIVE;
    }
}
