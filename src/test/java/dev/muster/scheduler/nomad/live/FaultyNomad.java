package dev.muster.scheduler.nomad.live;

import dev.muster.scheduler.nomad.Frame;
import dev.muster.scheduler.nomad.live.Lister.Listing;
import dev.muster.testing.FaultySource;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** {@link Sequencer} over a Nomad with one write a second. It moves the watermark as {@link NomadReader} does. */
public final class FaultyNomad implements FaultySource {
    private static final Fault AWAY = new Fault("no server answers", "does not answer");
    private static final Fault STALLED = new Fault("the stream stalls", "event stream is behind|listing the cluster");
    private static final Fault LISTING = new Fault("the listing after a loss hangs", "listing the cluster");

    private Sequencer sequencer;
    private Outlet out;
    private Runnable listingStep;
    private int secondsOfListing;
    private boolean connected;
    private long now;
    private long index = 1;
    private long watermark;

    @Override
    public List<Fault> faults() {
        return List.of(AWAY, STALLED, LISTING);
    }

    @Override
    public void start(long now, int secondsOfBacklog, Outlet out) {
        this.now = now;
        this.out = out;
        Cursor from = sequencer == null ? Cursor.START : sequencer.cursor();
        sequencer = new Sequencer("nomad", from, new SpecCache(List.of()), this::take, () -> this.now);
        listingStep = sequencer.progress().listing();
        secondsOfListing = secondsOfBacklog;
        watermark = watermark == 0 ? now : watermark;
        connected = false;
    }

    @Override
    public boolean second(long now, @Nullable Fault fault) throws Exception {
        this.now = now;
        IndexProbe probe = new IndexProbe(now, ++index, 1, false);
        boolean gains = fault == null && secondsOfListing > 0;
        if (AWAY.equals(fault)) {
            sequencer.failed("Nomad does not answer");
            connected = false;
        } else {
            if (!connected) {
                sequencer.connecting(probe);
                sequencer.connected(probe);
                connected = true;
            }
            sequencer.probed(probe);
            if (LISTING.equals(fault)) {
                sequencer.unreadable("not valid JSON");
            } else if (fault == null) {
                sequencer.received(new Frame(index, List.of(), List.of()), null);
            }
            if (gains) {
                secondsOfListing--;
                listingStep.run();
            } else if (fault == null && sequencer.needsListing()) {
                sequencer.listingBegins();
                sequencer.listed(new Listing(
                        index, index, List.of(), List.of(), new Batch.ExistingIds(index, Set.of(), Set.of()), null));
            }
        }
        sequencer.reportStatusIfDue();
        return gains;
    }

    private void take(Batch batch) {
        Long reached = batch instanceof Batch.Changes changes ? (Long) changes.arrival() : null;
        if (batch instanceof Batch.Status status) {
            reached = status.confirmed();
            out.report().accept(status.sourceStatus(), Math.max(watermark + 1, reached == null ? 0 : reached));
        }
        if (reached != null) {
            watermark = Math.max(watermark + 1, reached);
            out.watermark().accept(watermark);
        }
    }

    @Override
    public void close() {}
}
