package dev.muster.job;

import dev.muster.config.BadSetting;
import dev.muster.config.Delivery;
import dev.muster.config.Endpoint;
import dev.muster.config.Settings;
import dev.muster.connector.alertmanager.Alerting;
import dev.muster.connector.alertmanager.SilencePoller;
import dev.muster.connector.file.ReplayInput;
import dev.muster.connector.file.ReplayListener;
import dev.muster.connector.kafka.KafkaInput;
import dev.muster.input.update.Update;
import dev.muster.log.SerializedRecord;
import dev.muster.log.row.StreamName;
import dev.muster.log.sink.StandardOutput;
import dev.muster.log.sink.folder.FolderOutput;
import dev.muster.log.sink.kafka.KafkaOutput;
import dev.muster.rules.Policy;
import dev.muster.runtime.StageConfig;
import dev.muster.serial.CompactType;
import dev.muster.upgrade.MovedOperatorState;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.core.execution.CheckpointingMode;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Builds the job. Local runs, the cluster's {@code main} and the tests all come through {@link #wire}. */
public final class MusterJob {
    public static final Duration CHECKPOINT_INTERVAL = Duration.ofSeconds(5);

    /**
     * An update waits for a network buffer once per stage, so Flink's default of 100 ms would delay alerts. A much lower
     * value wastes CPU, since each of the job's thirty outputs has a thread that wakes this often.
     */
    private static final Duration BUFFER_TIMEOUT = Duration.ofMillis(25);

    /**
     * Most reads are misses for new tasks, which a Bloom filter answers without disk access. More flush threads shorten
     * a checkpoint's synchronous phase; by default the whole TaskManager has one.
     */
    private static final Map<String, String> ROCKSDB =
            Map.of("state.backend.rocksdb.use-bloom-filter", "true", "state.backend.rocksdb.thread.num", "8");

    private MusterJob() {}

    /**
     * Adds the whole job to an environment, and sets the Flink options that it depends on.
     *
     * @return the records on their way to the output
     * @throws BadSetting if the settings do not make a job
     */
    public static DataStream<SerializedRecord> wire(StreamExecutionEnvironment env, Settings settings) {
        return wire(env, settings, ReplayListener.NONE);
    }

    public static DataStream<SerializedRecord> wire(
            StreamExecutionEnvironment env, Settings settings, ReplayListener listener) {
        check(settings);
        configure(env, settings);
        List<DataStream<Update>> sources = sources(env, settings, listener);
        long epoch = env.getConfiguration().getOptional(JobOptions.EPOCH).orElseGet(System::currentTimeMillis);
        String destination = destination(env, settings);
        Pipeline pipeline = Pipeline.over(
                sources,
                settings.live() && !settings.alerts().urls().isEmpty()
                        ? new SilencePoller(settings.alerts(), settings.clusterName())
                        : null,
                new StageConfig(settings.clusterName(), settings.policy(), settings.liveSources(), epoch, destination),
                // A replay's last sources record must follow all others without waiting for a checkpoint, so it has one
                // writer.
                settings.live() && settings.output() instanceof Endpoint.Kafka ? env.getParallelism() : 1);
        if (settings.output() instanceof Endpoint.Kafka kafka) {
            KafkaOutput.write(pipeline.records(), settings, kafka, destination == null);
        } else if (settings.output() instanceof Endpoint.Local folder) {
            Policy policy = settings.policy();
            var journal = new FolderOutput.Journal(policy.metaKeys().all(), policy.writes(StreamName.SLA_VIOLATIONS));
            FolderOutput.write(
                    pipeline.records(), settings, policy.journal() ? journal : null, Path.of(folder.path()), epoch);
        } else {
            StandardOutput.write(pipeline.records());
        }
        Alerting.attach(pipeline.violations(), pipeline.trust(), settings);
        CheckpointInfo.storeCluster(pipeline.trust(), settings.clusterName());
        return pipeline.records();
    }

    /** Refuses what can be seen to be wrong without Flink. */
    public static void check(Settings settings) {
        String liveOptions = "--" + String.join(" or --", settings.schedulers().keySet());
        if (settings.inputs().isEmpty() && !settings.live()) {
            throw new BadSetting("there is nothing to read: give --input or " + liveOptions);
        }
        if (settings.live() && !settings.inputs().stream().allMatch(Endpoint.Kafka.class::isInstance)) {
            throw new BadSetting(
                    "--input: files and standard input are replayed, and cannot go beside Kafka or " + liveOptions);
        }
        if (settings.policy().journal() && !(settings.output() instanceof Endpoint.Local)) {
            throw new BadSetting("journal: only a folder keeps one, so --output must be a folder");
        }
    }

    private static List<DataStream<Update>> sources(
            StreamExecutionEnvironment env, Settings settings, ReplayListener listener) {
        if (!settings.live()) {
            return List.of(ReplayInput.open(env, settings, settings.state() != null, listener));
        }
        List<DataStream<Update>> sources = new ArrayList<>();
        settings.schedulers().forEach((name, connection) -> {
            if (connection.followed()) {
                sources.add(env.fromSource(
                                connection.source(),
                                WatermarkStrategy.noWatermarks(),
                                name,
                                CompactType.of(Update.class))
                        .uid("source-" + name)
                        .setParallelism(1));
            }
        });
        var moved = new MovedOperatorState(JobOptions.mayResume(env.getConfiguration()));
        Set<String> topics = new HashSet<>();
        for (Endpoint input : settings.inputs()) {
            Endpoint.Kafka kafka = (Endpoint.Kafka) input;
            if (!topics.add(kafka.name())) {
                throw new BadSetting("--input names the Kafka topic " + kafka.name() + " twice");
            }
            sources.addAll(KafkaInput.open(
                    env, settings, kafka, moved.readerProgress(kafka.name()), moved.senderLiveness(kafka.name())));
        }
        return sources;
    }

    /** See {@link StageConfig#destination}. */
    private static @Nullable String destination(StreamExecutionEnvironment env, Settings settings) {
        if (env.getConfiguration().get(JobOptions.FALLING_BACK)) {
            return null;
        }
        if (settings.output() instanceof Endpoint.Local folder) {
            return Path.of(folder.path()).toAbsolutePath().normalize().toString();
        }
        return settings.output() instanceof Endpoint.Kafka kafka && settings.delivery() == Delivery.EXACTLY_ONCE
                ? "kafka:" + kafka.name()
                : null;
    }

    private static void configure(StreamExecutionEnvironment env, Settings settings) {
        Configuration options = Configuration.fromMap(settings.flink());
        if (settings.parallelism() > 0) {
            options.set(CoreOptions.DEFAULT_PARALLELISM, settings.parallelism());
        }
        Configuration given = Configuration.fromMap(env.getConfiguration().toMap());
        given.addAll(options);
        if (settings.live() || settings.state() != null || settings.output() instanceof Endpoint.Kafka) {
            suggest(given, options, CheckpointingOptions.CHECKPOINTING_INTERVAL, CHECKPOINT_INTERVAL);
        }
        if (settings.live()) {
            // A scheduler's updates are few enough to flush one by one, so no flusher thread wakes while idle.
            Duration timeout = settings.inputs().isEmpty() ? Duration.ZERO : BUFFER_TIMEOUT;
            suggest(given, options, ExecutionOptions.BUFFER_TIMEOUT, timeout);
        }
        suggest(given, options, PipelineOptions.OBJECT_REUSE, true);
        ROCKSDB.forEach((key, value) ->
                suggest(given, options, ConfigOptions.key(key).stringType().noDefaultValue(), value));
        options.set(PipelineOptions.MAX_PARALLELISM, Settings.MAX_PARALLELISM);
        options.set(PipelineOptions.GENERIC_TYPES, false);
        options.set(PipelineOptions.AUTO_GENERATE_UIDS, false);
        options.set(ExecutionOptions.RUNTIME_MODE, RuntimeExecutionMode.STREAMING);
        // A Kafka reader is paused by the operator behind it, which reaches it within their chain.
        options.set(PipelineOptions.OPERATOR_CHAINING, true);
        // An unaligned barrier overtakes records, and a sources row could then be shown before the rows up to its asOf.
        options.set(CheckpointingOptions.ENABLE_UNALIGNED, false);
        if (given.get(CheckpointingOptions.CHECKPOINTING_CONSISTENCY_MODE) != CheckpointingMode.EXACTLY_ONCE) {
            LoggerFactory.getLogger(MusterJob.class)
                    .warn(
                            "{} is overridden with EXACTLY_ONCE: after a restore, AT_LEAST_ONCE would count tasks twice",
                            CheckpointingOptions.CHECKPOINTING_CONSISTENCY_MODE.key());
        }
        options.set(CheckpointingOptions.CHECKPOINTING_CONSISTENCY_MODE, CheckpointingMode.EXACTLY_ONCE);
        env.configure(options);
    }

    private static <T> void suggest(Configuration given, Configuration options, ConfigOption<T> option, T value) {
        if (!given.contains(option)) {
            options.set(option, value);
        }
    }
}
