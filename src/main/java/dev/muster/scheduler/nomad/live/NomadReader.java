package dev.muster.scheduler.nomad.live;

import static java.util.Objects.requireNonNull;

import dev.muster.input.update.Update;
import dev.muster.log.row.Reject;
import dev.muster.scheduler.nomad.JobChanges;
import dev.muster.state.Stamp;
import dev.muster.state.cluster.DeviceSample;
import dev.muster.state.cluster.JobId;
import dev.muster.state.cluster.Node;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.connector.base.source.reader.synchronization.FutureCompletingBlockingQueue;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.metrics.MetricGroup;
import org.jspecify.annotations.Nullable;

/**
 * Emits the fetcher's batches. A checkpoint may fall inside one: a restored source gets its last frame again, and
 * lists the cluster anyway.
 *
 * <p>It uses the queue of Flink's {@code SourceReaderBase} but not that class, which pulls from one {@code SplitReader}:
 * here the event stream and the pollers each push from a thread of their own.
 */
final class NomadReader implements SourceReader<Update, NomadSplit> {
    private static final int MAX_QUEUED_BATCHES = 256;

    private final NomadSettings settings;
    private final Function<String, @Nullable String> environment;
    private final MetricGroup metrics;
    private final FutureCompletingBlockingQueue<Batch> batches =
            new FutureCompletingBlockingQueue<>(MAX_QUEUED_BATCHES);
    private final Deque<Supplier<Update>> pending = new ArrayDeque<>();
    private final ReportedIds<JobId> jobs = new ReportedIds<>();
    private final ReportedIds<String> nodes = new ReportedIds<>();
    private @Nullable NomadFetcher fetcher;
    private volatile @Nullable Throwable failure;
    private Cursor cursor = Cursor.START;

    /** The time of the pending updates, or else of the last ones. */
    private long clock;

    private long watermark;
    private boolean advancing;

    NomadReader(NomadSettings settings, Function<String, @Nullable String> environment, MetricGroup metrics) {
        this.settings = settings;
        this.environment = environment;
        this.metrics = metrics;
    }

    @Override
    public void start() {}

    @Override
    public void addSplits(List<NomadSplit> splits) {
        for (NomadSplit split : splits) {
            cursor = split.cursor();
            clock = split.clock() == 0 ? System.currentTimeMillis() : split.clock();
            watermark = clock;
            split.jobs().forEach(job -> jobs.reported(job, 0, false));
            split.nodes().forEach(node -> nodes.reported(node, 0, false));
            // The thread index only serves wakeUpPuttingThread, and the fetcher interrupts its threads instead.
            fetcher = new NomadFetcher(settings, environment, split, batch -> batches.put(0, batch), this::fail);
            fetcher.start(metrics.addGroup("muster"));
        }
    }

    private void fail(Throwable cause) {
        failure = cause;
        batches.notifyAvailable();
    }

    @Override
    public InputStatus pollNext(ReaderOutput<Update> output) {
        if (pending.isEmpty()) {
            Batch batch = batches.poll();
            // After the poll, which resets the availability that a failure has signalled.
            if (failure != null) {
                throw new IllegalStateException("A thread of the Nomad source has failed", failure);
            }
            if (batch == null) {
                return InputStatus.NOTHING_AVAILABLE;
            }
            take(batch);
        }
        if (!pending.isEmpty()) {
            output.collect(pending.remove().get(), clock);
        }
        if (pending.isEmpty() && advancing) {
            watermark = clock;
            output.emitWatermark(new Watermark(watermark));
        }
        return InputStatus.MORE_AVAILABLE;
    }

    private void take(Batch batch) {
        advancing = false;
        clock = watermark + 1;
        if (batch instanceof Batch.Changes changes) {
            advanceTo(changes.arrival());
            take(changes);
        } else if (batch instanceof Batch.Status status) {
            if (status.confirmed() != null) {
                advanceTo(status.confirmed());
            }
            pending.add(() -> Update.of(status.sourceStatus()
                    .edit()
                    .unknownChecks(checks().unknown())
                    .risk(requireNonNull(fetcher).risks().risk())
                    .build()));
        } else if (batch instanceof Batch.Sample sample) {
            pending.add(() -> Update.of(new DeviceSample(sample.node(), stamp(0), sample.readings())));
        } else if (batch instanceof Batch.CheckResults polled) {
            checks().accept(polled.results()).forEach(changes -> pending.add(changes::toUpdate));
        } else if (batch instanceof Batch.Rejected rejected) {
            pending.add(() -> Update.of(rejected.reject()));
        }
    }

    private void advanceTo(long time) {
        advancing = true;
        clock = Math.max(clock, time);
    }

    private void take(Batch.Changes changes) {
        cursor = changes.cursor();
        Batch.ExistingIds existingIds = changes.existingIds();
        // Drop listed nodes that a newer frame has already reported, or their drain flag could go back.
        changes.nodes().stream()
                .filter(node -> !nodes.hasNewer(node.id(), node.stamp().version()))
                .forEach(this::queue);
        if (existingIds != null) {
            for (String node : nodes.missingFrom(existingIds.nodes(), existingIds.version())) {
                queue(Node.of(node, stamp(existingIds.version())).deleted(true).build());
            }
            jobs.missingFrom(existingIds.jobs(), existingIds.version())
                    .forEach(job -> queue(JobChanges.removal(job, existingIds.version())));
        }
        changes.jobs().forEach(this::queue);
        Reject reject = changes.reject();
        if (reject != null) {
            pending.add(() -> Update.of(reject));
        }
    }

    /** An id is recorded only as its update is emitted, so that a checkpoint has both or neither. */
    private void queue(Node node) {
        pending.add(() -> {
            nodes.reported(node.id(), node.stamp().version(), node.deleted());
            return Update.of(node.edit().stamp(stamp(node.stamp().version())).build());
        });
    }

    private void queue(JobChanges changes) {
        pending.add(() -> {
            if (changes.showsJob()) {
                jobs.reported(changes.id(), changes.version(), changes.removed());
            }
            return checks().follow(changes).toUpdate();
        });
    }

    private CheckTargets checks() {
        return requireNonNull(fetcher).checkTargets();
    }

    private Stamp stamp(long version) {
        return new Stamp(version, Instant.ofEpochMilli(clock));
    }

    @Override
    public CompletableFuture<Void> isAvailable() {
        return pending.isEmpty() ? batches.getAvailabilityFuture() : CompletableFuture.completedFuture(null);
    }

    @Override
    public List<NomadSplit> snapshotState(long checkpointId) {
        return fetcher == null
                ? List.of()
                : List.of(new NomadSplit(
                        cursor,
                        clock,
                        jobs.ids(),
                        nodes.ids(),
                        fetcher.roster(),
                        fetcher.risks().findings()));
    }

    @Override
    public void notifyNoMoreSplits() {}

    @Override
    public void close() {
        if (fetcher != null) {
            fetcher.close();
        }
    }

    /** The jobs or the nodes that the source has reported. Nomad removes some without an event. */
    private static final class ReportedIds<K> {
        private final Map<K, Long> versions = new HashMap<>();

        void reported(K id, long version, boolean removed) {
            if (removed) {
                versions.computeIfPresent(id, (key, known) -> known > version ? known : null);
            } else {
                versions.merge(id, version, Math::max);
            }
        }

        boolean hasNewer(K id, long version) {
            return versions.getOrDefault(id, 0L) > version;
        }

        /** Those that a complete list lacks, unless the stream has reported them since the list began. */
        List<K> missingFrom(Set<K> listed, long version) {
            return versions.entrySet().stream()
                    .filter(known -> known.getValue() <= version && !listed.contains(known.getKey()))
                    .map(Map.Entry::getKey)
                    .toList();
        }

        List<K> ids() {
            return List.copyOf(versions.keySet());
        }
    }
}
