package dev.muster.connector.kafka;

import static org.awaitility.Awaitility.await;

import dev.muster.config.Endpoint;
import dev.muster.config.Settings;
import dev.muster.input.update.SourceStatus;
import dev.muster.input.update.Update;
import dev.muster.log.row.SourceState;
import dev.muster.serial.StateFallback;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** A job that is only a Kafka input, and what it has emitted. Any failure ends it. */
final class RunningInput implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofMinutes(2);

    private static final Map<String, RunningInput> RUNNING = new ConcurrentHashMap<>();

    /** An update, its clock time and the watermark before it. */
    record Seen(Update update, long time, long watermark) {}

    private final String id = UUID.randomUUID().toString();
    private final Queue<Seen> seen = new ConcurrentLinkedQueue<>();
    private final JobClient job;
    private volatile long watermark = Long.MIN_VALUE;

    RunningInput(Map<String, ?> options, Map<String, String> flink) throws Exception {
        Settings settings = Settings.read(null, options);
        StreamExecutionEnvironment env = environment(flink);
        env.setParallelism(Integer.parseInt(flink.getOrDefault("parallelism.default", "2")));
        KafkaInput.open(
                        env,
                        settings,
                        (Endpoint.Kafka) settings.inputs().get(0),
                        StateFallback.none(),
                        StateFallback.none())
                .stream()
                .reduce(DataStream::union)
                .orElseThrow()
                .sinkTo(new Recorder(id))
                .uid("seen")
                .setParallelism(1);
        RUNNING.put(id, this);
        job = env.executeAsync();
    }

    static StreamExecutionEnvironment environment(Map<String, String> flink) {
        Configuration configuration = Configuration.fromMap(flink);
        configuration.setString("restart-strategy.type", "none");
        configuration.set(PipelineOptions.GENERIC_TYPES, false);
        configuration.set(PipelineOptions.AUTO_GENERATE_UIDS, false);
        configuration.set(PipelineOptions.OBJECT_REUSE, true);
        return StreamExecutionEnvironment.getExecutionEnvironment(configuration);
    }

    long watermark() {
        return watermark;
    }

    List<Seen> all() {
        return List.copyOf(seen);
    }

    List<Seen> nodes() {
        return seen.stream().filter(each -> each.update().node() != null).toList();
    }

    List<SourceStatus> sourceStatuses() {
        return seen.stream()
                .map(each -> each.update().sourceStatus())
                .filter(Objects::nonNull)
                .toList();
    }

    /** Waits for a pulse after this call. */
    SourceStatus awaitPulse(Predicate<SourceStatus> wanted) {
        int before = sourceStatuses().size();
        Supplier<Optional<SourceStatus>> found =
                () -> sourceStatuses().stream().skip(before).filter(wanted).findFirst();
        until(() -> found.get().isPresent());
        return found.get().orElseThrow();
    }

    SourceStatus awaitLive() {
        return awaitPulse(status -> status.state() == SourceState.LIVE);
    }

    /** Waits until everything written before this call has been read. */
    void awaitThePresent() {
        long now = System.currentTimeMillis();
        until(() -> watermark > now);
    }

    private void until(Callable<Boolean> condition) {
        await().atMost(PATIENCE)
                .failFast(() -> {
                    if (job.getJobExecutionResult().isDone()) {
                        job.getJobExecutionResult().get();
                    }
                })
                .until(condition);
    }

    String stop(Path savepoints) throws ExecutionException, InterruptedException {
        return job.stopWithSavepoint(false, savepoints.toUri().toString(), SavepointFormatType.CANONICAL)
                .get();
    }

    @Override
    public void close() throws ExecutionException, InterruptedException {
        if (!job.getJobStatus().get().isTerminalState()) {
            job.cancel().get();
        }
        RUNNING.remove(id);
    }

    private record Recorder(String id) implements Sink<Update> {
        @Override
        public SinkWriter<Update> createWriter(WriterInitContext context) {
            RunningInput run = RUNNING.get(id);
            return new SinkWriter<>() {
                @Override
                public void write(Update update, Context context) {
                    if (update.readerWatermark() == null) {
                        run.seen.add(new Seen(update, context.timestamp(), run.watermark));
                    }
                }

                @Override
                public void writeWatermark(Watermark watermark) {
                    run.watermark = watermark.getTimestamp();
                }

                @Override
                public void flush(boolean endOfInput) {}

                @Override
                public void close() {}
            };
        }
    }
}
