package dev.muster.scheduler.nomad.live;

import static java.util.Objects.requireNonNullElse;

import dev.muster.input.update.SourceStatus;
import dev.muster.log.row.Reject;
import dev.muster.log.row.SourceState;
import dev.muster.scheduler.nomad.Frame;
import dev.muster.scheduler.nomad.NodeSpec;
import dev.muster.scheduler.nomad.live.Lister.Listing;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Orders stream frames, listings and index probes, and tracks up to which time the data is complete.
 *
 * <p>A probe is <em>confirmed</em> once every write up to its index has been delivered, by the stream or by a listing.
 * Only that advances the watermark while the stream is idle, and only that counts as contact with Nomad.
 *
 * <p>At the first start and after a gap, frames are <em>held</em> in a buffer until a listing has filled the gap.
 * Applied to incomplete state, they would give an inconsistent view of the cluster.
 */
final class Sequencer {
    private static final long STATUS_INTERVAL_MILLIS = 1_000;
    private static final long LIVE_MILLIS = 10_000;
    private static final long EXPLAIN_MILLIS = 5_000;
    private static final int MAX_HELD = 50_000;

    private final String source;
    private final SpecCache specCache;
    private final Batch.Sink batches;
    private final LongSupplier wallClock;
    private final long started;
    private final Progress progress;
    private final Deque<IndexProbe> unconfirmed = new ArrayDeque<>();
    private final Deque<Received> held = new ArrayDeque<>();
    private volatile Cursor cursor;
    private volatile @Nullable Long confirmed;

    /** Every write up to this index has been delivered to the reader. */
    private long deliveredIndex;

    /** Frames up to this index are superseded by a listing, and are not emitted. */
    private long supersededIndex;

    private long namespaces = -1;
    private boolean holding;
    private boolean needsListing = true;
    private boolean lossSinceListingBegan;
    private boolean lastListingFailed;

    /** Whether this connection is known to continue the previous one without a gap. */
    private boolean contiguous;

    private @Nullable String problem;
    private @Nullable SourceState lastState;
    private long lastStatusMillis;

    private record Received(Frame frame, @Nullable String rejected) {}

    Sequencer(String source, Cursor from, SpecCache specCache, Batch.Sink batches, LongSupplier wallClock) {
        this.source = source;
        this.cursor = from;
        this.specCache = specCache;
        this.batches = batches;
        this.wallClock = wallClock;
        this.started = wallClock.getAsLong();
        this.progress = new Progress(wallClock);
        this.deliveredIndex = from.frameIndex();
        this.holding = from.frameIndex() == 0;
    }

    Cursor cursor() {
        return cursor;
    }

    Progress progress() {
        return progress;
    }

    long lagMillis() {
        return wallClock.getAsLong() - requireNonNullElse(confirmed, started);
    }

    boolean confirmedSince(long time) {
        Long last = confirmed;
        return last != null && last >= time;
    }

    synchronized boolean needsListing() {
        return needsListing;
    }

    /** Begins a connection, and says where its stream starts. */
    synchronized Cursor connecting(IndexProbe probe) {
        contiguous = false;
        held.clear();
        unconfirmed.clear();
        if (probe.rewound()) {
            cursor = cursor.rewound();
            deliveredIndex = 0;
            supersededIndex = 0;
            specCache.invalidate();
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

    /** Records a failure, and returns whether it differs from the last one. */
    synchronized boolean failed(String why) throws InterruptedException {
        boolean changed = !why.equals(problem);
        problem = why;
        unconfirmed.clear();
        if (changed) {
            sourceStatus(null);
        }
        return changed;
    }

    /** Takes a probe that began after the stream opened. */
    synchronized void probed(IndexProbe probe) throws InterruptedException {
        contiguous |= probe.index() <= deliveredIndex;
        progress.behindBy(Math.max(0, probe.index() - deliveredIndex));
        unconfirmed.add(probe);
        confirm();
    }

    /** The highest index of the probes that have waited this long for their writes; 0 if none has. */
    synchronized long overdueIndex(Duration wait) {
        long before = wallClock.getAsLong() - wait.toMillis();
        return unconfirmed.stream()
                .filter(probe -> probe.time() <= before)
                .mapToLong(IndexProbe::index)
                .max()
                .orElse(0);
    }

    synchronized void received(Frame frame, @Nullable String rejected) throws InterruptedException, NomadException {
        // If the requested index has left its event buffer, Nomad silently starts at a later one.
        if (!contiguous && frame.index() > deliveredIndex) {
            lost();
        }
        contiguous = true;
        if (!holding) {
            pass(new Received(frame, rejected));
            confirm();
        } else if (held.size() < MAX_HELD) {
            held.add(new Received(frame, rejected));
        } else {
            throw new NomadException("Nomad changes faster than it can be listed");
        }
    }

    /** Rejects an unreadable line and treats it as a gap, which forces a listing. */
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
        needsListing = true;
        lossSinceListingBegan = true;
    }

    synchronized Cursor listingBegins() {
        lossSinceListingBegan = false;
        return cursor;
    }

    synchronized void listingFailed() {
        needsListing = true;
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
        progress.listed();
        specCache.retain(listing.existingIds());
        deliveredIndex = Math.max(deliveredIndex, listing.index());
        supersededIndex = holding ? listing.index() : supersededIndex;
        holding = false;
        needsListing = false;
        lastListingFailed = false;
        contiguous = true;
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
        if (frame.index() > supersededIndex) {
            boolean live = state() == SourceState.LIVE;
            batches.put(new Batch.Changes(
                    next,
                    wallClock.getAsLong(),
                    frame.nodes().stream().map(NodeSpec::node).toList(),
                    frame.jobs().stream()
                            .map(specCache.volumes()::resolve)
                            .map(changes -> live ? changes : changes.arrivingLate())
                            .toList(),
                    null,
                    reject(frame.index(), received.rejected())));
            specCache.add(frame);
        } else {
            // An empty batch, which only advances the checkpointed cursor.
            batches.put(new Batch.Changes(next, 0, List.of(), List.of(), null, null));
        }
        cursor = next;
        deliveredIndex = Math.max(deliveredIndex, frame.index());
    }

    private @Nullable Reject reject(long index, @Nullable String cause) {
        return cause == null ? null : new Reject(source, index, cause);
    }

    private void confirm() throws InterruptedException {
        Long time = null;
        while (!needsListing && !unconfirmed.isEmpty() && unconfirmed.element().index() <= deliveredIndex) {
            time = unconfirmed.remove().time();
        }
        if (time != null) {
            confirmed = time;
            sourceStatus(time);
        }
    }

    synchronized void reportStatusIfDue() throws InterruptedException {
        if (state() != lastState || Math.abs(wallClock.getAsLong() - lastStatusMillis) >= STATUS_INTERVAL_MILLIS) {
            sourceStatus(null);
        }
    }

    private void sourceStatus(@Nullable Long justConfirmed) throws InterruptedException {
        lastState = state();
        lastStatusMillis = wallClock.getAsLong();
        // Frames advance the watermark to their arrival even with a backlog, so completeTo is the confirmed time.
        SourceStatus sourceStatus = SourceStatus.of(source, lastState)
                .lastHeard(confirmed)
                .completeTo(requireNonNullElse(confirmed, 0L))
                .gaps(cursor.gaps())
                .problem(problem != null ? problem : delay())
                .gainedAt(progress.gainedAt())
                .build();
        batches.put(new Batch.Status(sourceStatus, justConfirmed));
    }

    /** What holds the watermark up, if anything does although no call has failed. */
    private @Nullable String delay() {
        if (!needsListing && lagMillis() <= EXPLAIN_MILLIS) {
            return null;
        }
        if (unconfirmed.isEmpty()) {
            return "waiting for Nomad's answer";
        }
        return needsListing ? "listing the cluster" : "the event stream is behind the leader";
    }

    private SourceState state() {
        if (problem != null) {
            return SourceState.STALE;
        }
        return needsListing || lagMillis() > LIVE_MILLIS ? SourceState.CATCHING_UP : SourceState.LIVE;
    }
}
