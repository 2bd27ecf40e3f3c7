package dev.muster.scheduler.nomad.live;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.config.Settings;
import dev.muster.input.update.SourceStatus;
import dev.muster.input.update.Update;
import dev.muster.log.row.SourceState;
import dev.muster.scheduler.nomad.JobChanges;
import dev.muster.state.cluster.Node;
import dev.muster.testing.Child;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceOutput;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;
import org.awaitility.Awaitility;

/** Runs the source's reader without Flink, keeps what it emits, and checks that its clock never falls. */
final class Watcher implements ReaderOutput<Update>, AutoCloseable {
    private final NomadReader reader;
    private final List<Update> updates = new ArrayList<>();
    private long watermark = Long.MIN_VALUE;
    private long clock;

    Watcher(Map<String, ?> options, Map<String, String> environment, NomadSplit split) {
        reader = new NomadReader(
                (NomadSettings) Settings.read(null, options).schedulers().get("nomad"),
                environment::get,
                new UnregisteredMetricsGroup());
        clock = split.clock();
        reader.addSplits(List.of(split));
    }

    static Watcher of(String url, Map<String, String> environment) {
        return new Watcher(Map.of("nomad.url", url), environment, NomadSplit.START);
    }

    void await(String what, Callable<Boolean> condition) {
        Awaitility.await(what).pollInSameThread().atMost(Child.PATIENCE).until(() -> {
            while (reader.isAvailable().isDone()) {
                reader.pollNext(this);
            }
            return condition.call();
        });
    }

    /** Waits until the source vouches for everything up to now. */
    void awaitCaughtUp() {
        long now = System.currentTimeMillis();
        await(
                "the source to catch up",
                () -> !sourceStatuses().isEmpty()
                        && sourceStatus().state() == SourceState.LIVE
                        && sourceStatus().completeTo() > now);
    }

    /** Waits until the source is out of contact, and says why. */
    String awaitProblem() {
        await("a problem", () -> !sourceStatuses().isEmpty() && sourceStatus().state() == SourceState.STALE);
        return sourceStatus().problem();
    }

    String awaitRisk() {
        await("a risk", () -> !sourceStatuses().isEmpty() && sourceStatus().risk() != null);
        return sourceStatus().risk();
    }

    /** Its state, as it comes back from a checkpoint. */
    NomadSplit checkpoint() throws IOException {
        var serializer = new NomadSource(null).getSplitSerializer();
        return serializer.deserialize(
                serializer.getVersion(),
                serializer.serialize(reader.snapshotState(1).get(0)));
    }

    <T> List<T> all(Function<Update, T> kind) {
        return updates.stream().map(kind).filter(Objects::nonNull).toList();
    }

    List<SourceStatus> sourceStatuses() {
        return all(Update::sourceStatus);
    }

    SourceStatus sourceStatus() {
        return sourceStatuses().get(sourceStatuses().size() - 1);
    }

    List<JobChanges> news() {
        return all(Update::nativeUpdate).stream().map(JobChanges::of).toList();
    }

    List<String> removedJobs() {
        return news().stream()
                .filter(JobChanges::removed)
                .map(news -> news.id().toString())
                .toList();
    }

    List<String> removedNodes() {
        return all(Update::node).stream().filter(Node::deleted).map(Node::id).toList();
    }

    long watermark() {
        return watermark;
    }

    @Override
    public void collect(Update update, long timestamp) {
        assertThat(timestamp).isGreaterThan(watermark).isGreaterThanOrEqualTo(clock);
        clock = timestamp;
        updates.add(update);
    }

    @Override
    public void emitWatermark(Watermark next) {
        assertThat(next.getTimestamp()).isGreaterThan(watermark);
        watermark = next.getTimestamp();
    }

    @Override
    public void collect(Update update) {
        throw new AssertionError("Every update needs a clock time");
    }

    @Override
    public void markIdle() {
        throw new AssertionError("An idle source would let time pass it by");
    }

    @Override
    public void markActive() {}

    @Override
    public SourceOutput<Update> createOutputForSplit(String split) {
        return this;
    }

    @Override
    public void releaseOutputForSplit(String split) {}

    @Override
    public void close() {
        reader.close();
    }
}
