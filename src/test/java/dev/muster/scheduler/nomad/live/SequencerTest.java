package dev.muster.scheduler.nomad.live;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.input.update.SourceStatus;
import dev.muster.log.row.SourceState;
import dev.muster.scheduler.nomad.Frame;
import dev.muster.scheduler.nomad.JobChanges;
import dev.muster.scheduler.nomad.live.Lister.Listing;
import dev.muster.state.cluster.JobId;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SequencerTest {
    private final Deque<Batch> queue = new ArrayDeque<>();
    private final List<Long> frames = new ArrayList<>();
    private long now = 1_000;
    private Sequencer sequencer;
    private SourceStatus sourceStatus;

    private void resumeAt(long index) throws InterruptedException {
        sequencer =
                new Sequencer("nomad", Cursor.START.atFrame(index), new SpecCache(List.of()), queue::add, () -> now);
        connect(index);
    }

    private void connect(long index) throws InterruptedException {
        IndexProbe probe = probe(index);
        sequencer.connecting(probe);
        sequencer.connected(probe);
    }

    private IndexProbe probe(long index) {
        return new IndexProbe(++now, index, 1, false);
    }

    private void receive(long... indexes) throws Exception {
        for (long index : indexes) {
            sequencer.received(
                    new Frame(index, List.of(), List.of(JobChanges.removal(new JobId("a", "b"), index))), null);
        }
    }

    private void finishListing(long index) throws InterruptedException {
        sequencer.listed(new Listing(
                index, index, List.of(), List.of(), new Batch.ExistingIds(index, Set.of(), Set.of()), null));
    }

    private void list(long index) throws InterruptedException {
        sequencer.listingBegins();
        finishListing(index);
    }

    private void drain() throws InterruptedException {
        sequencer.reportStatusIfDue();
        for (Batch batch = queue.poll(); batch != null; batch = queue.poll()) {
            if (batch instanceof Batch.Changes changes) {
                changes.jobs().forEach(news -> frames.add(news.version()));
            } else if (batch instanceof Batch.Status status) {
                sourceStatus = status.sourceStatus();
            }
        }
    }

    @Test
    void shouldKeepFramesWithTheLastIndexAndIgnoreOlderOnes() throws Exception {
        resumeAt(20);

        receive(18, 20, 20, 27, 19);
        drain();

        assertThat(frames).containsExactly(20L, 20L, 27L);
        assertThat(sourceStatus)
                .extracting(SourceStatus::state, SourceStatus::gaps)
                .containsExactly(SourceState.CATCHING_UP, 0L);
    }

    @Test
    void shouldHoldFramesAfterAGapUntilAListingHasFilledIt() throws Exception {
        resumeAt(20);

        receive(150, 200, 201);
        drain();
        assertThat(frames).isEmpty();

        list(200);
        drain();
        assertThat(frames).containsExactly(201L);
        assertThat(sourceStatus)
                .extracting(SourceStatus::state, SourceStatus::gaps)
                .containsExactly(SourceState.LIVE, 1L);
    }

    @Test
    void shouldNotTakeAListingThatBeganBeforeALossForItsRepair() throws Exception {
        resumeAt(20);
        sequencer.listingBegins();

        sequencer.unreadable("not valid JSON");
        finishListing(20);

        assertThat(sequencer.needsListing()).isTrue();
    }

    @Test
    void shouldSeeNoGapInTheFirstFrameOfAQuietCluster() throws Exception {
        resumeAt(20);
        list(20);
        connect(20);
        sequencer.probed(probe(20));

        receive(500);
        drain();

        assertThat(frames).containsExactly(500L);
        assertThat(sourceStatus.gaps()).isZero();
    }

    /** Runs a listing's first steps a second later, and gives the time of the last gain. */
    private Long gainAfterSteps(int steps) throws InterruptedException {
        now += 1_000;
        Runnable step = sequencer.progress().listing();
        IntStream.range(0, steps).forEach(unused -> step.run());
        drain();
        return sourceStatus.gainedAt();
    }

    @Test
    void shouldGainFromAListingThatBeginsAgainOnlyBeyondTheLastOne() throws Exception {
        resumeAt(20);
        assertThat(gainAfterSteps(0)).isNull();
        assertThat(sourceStatus)
                .extracting(SourceStatus::state, SourceStatus::problem)
                .containsExactly(SourceState.CATCHING_UP, "listing the cluster");

        Long first = gainAfterSteps(3);
        assertThat(first).isEqualTo(now);
        assertThat(gainAfterSteps(3)).isEqualTo(first);
        assertThat(gainAfterSteps(4)).isEqualTo(now);

        list(20);
        assertThat(gainAfterSteps(1)).isEqualTo(now);
        assertThat(sourceStatus.problem()).isNull();
    }

    @Test
    void shouldGainFromFramesOnlyWhileTheBacklogShrinks() throws Exception {
        resumeAt(20);
        list(20);
        long listed = now;
        sequencer.probed(probe(100));
        now += 6_000;

        receive(30);
        sequencer.probed(probe(120));
        drain();
        assertThat(sourceStatus)
                .extracting(SourceStatus::gainedAt, SourceStatus::problem)
                .containsExactly(listed, "the event stream is behind the leader");

        now += 1_000;
        receive(60);
        sequencer.probed(probe(125));
        drain();
        assertThat(sourceStatus.gainedAt()).isEqualTo(now);
    }

    @Test
    void shouldVouchForAProbeOnlyOnceTheStreamHasReachedIt() throws Exception {
        resumeAt(20);
        list(20);
        long before = now;
        IndexProbe ahead = probe(30);
        sequencer.probed(ahead);
        now += 20_000;

        receive(25);
        drain();
        assertThat(sourceStatus)
                .extracting(SourceStatus::state, SourceStatus::completeTo, SourceStatus::lastHeard)
                .containsExactly(SourceState.CATCHING_UP, before, before);

        receive(30);
        drain();
        assertThat(sourceStatus.completeTo()).isEqualTo(ahead.time());
    }
}
