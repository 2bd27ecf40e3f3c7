package dev.muster.connector.kafka;

import dev.muster.config.BadSetting;
import dev.muster.config.Delivery;
import dev.muster.config.Endpoint;
import dev.muster.config.Settings;
import dev.muster.model.Published;
import java.time.Duration;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.core.execution.CheckpointingMode;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.CheckpointConfig;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Writes records to Kafka topics. */
public final class KafkaOutput {
    private static final Duration DEFAULT_CHECKPOINT_INTERVAL = Duration.ofSeconds(5);

    private KafkaOutput() {}

    public static void write(DataStream<Published> records, Settings settings, Endpoint.Kafka to) {
        StreamExecutionEnvironment env = records.getExecutionEnvironment();
        CheckpointConfig checkpoints = env.getCheckpointConfig();
        if (!checkpoints.isCheckpointingEnabled()
                && (settings.live() || settings.delivery() == Delivery.EXACTLY_ONCE)) {
            // Without them a live run would never say how fresh it is, and a long replay would outlast its transaction.
            checkpoints.setCheckpointInterval(DEFAULT_CHECKPOINT_INTERVAL.toMillis());
        }
        if (checkpoints.isUnalignedCheckpointsEnabled()) {
            throw new BadSetting(CheckpointingOptions.ENABLE_UNALIGNED.key()
                    + " must be false with Kafka output, or a sources record could overtake the rows it vouches for");
        }
        if (settings.delivery() == Delivery.EXACTLY_ONCE
                && checkpoints.getCheckpointingConsistencyMode() != CheckpointingMode.EXACTLY_ONCE) {
            throw new BadSetting(CheckpointingOptions.CHECKPOINTING_CONSISTENCY_MODE.key()
                    + " must be EXACTLY_ONCE with delivery: exactly-once");
        }
        Brokers brokers = new Brokers(to.servers(), settings.kafka());
        Producing producing = new Producing(
                settings.delivery(), to.name(), settings.clusterName(), checkpoints.getCheckpointInterval());
        producing.checkTransactionTimeout(brokers.check(env.getConfiguration()).clientProperties());

        // A replay's last sources record has no checkpoint after it, and only a single writer can put it last.
        int parallelism = settings.live() ? records.getParallelism() : 1;
        records.transform("hold sources", records.getType(), new SourcesHold())
                .uid("kafka-hold")
                .setParallelism(parallelism)
                .sinkTo(new TopicsSink(brokers, producing))
                .name("kafka " + to.name())
                .uid("kafka-sink")
                .setParallelism(parallelism);
    }
}
