package dev.muster.log.sink.kafka;

import dev.muster.config.Endpoint;
import dev.muster.config.Settings;
import dev.muster.kafka.Brokers;
import dev.muster.log.SerializedRecord;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.CheckpointConfig;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * Writes records to Kafka topics, through a chain of three operators.
 *
 * <ol>
 *   <li>A {@link Sequencer} numbers the records. If the topics can have leftovers it is a {@link Reconciler}, which also
 *       corrects them. It comes first, so that its tombstones precede the {@code sources} record that declares the
 *       output complete.
 *   <li>{@link SourcesRowDelay} holds a {@code sources} record until all subtasks have written the rows it covers.
 *   <li>{@link TopicWatch} has an emptied topic filled again. It comes last, so that a {@code sources} record gets the
 *       topics' origins as they are when it is released.
 * </ol>
 */
public final class KafkaOutput {
    private KafkaOutput() {}

    /**
     * The environment must have aligned checkpoints turned on.
     *
     * @param mayHaveLeftovers whether the topics can hold rows from after the state that is restored: with at-least-once delivery, or if that state is older than the last commit
     */
    public static void write(
            DataStream<SerializedRecord> records, Settings settings, Endpoint.Kafka to, boolean mayHaveLeftovers) {
        StreamExecutionEnvironment env = records.getExecutionEnvironment();
        CheckpointConfig checkpoints = env.getCheckpointConfig();
        Brokers brokers = new Brokers(to.servers(), settings.kafka());
        ProducerSettings producerSettings = new ProducerSettings(
                settings.delivery(), to.name(), settings.clusterName(), checkpoints.getCheckpointInterval());
        boolean runsLocally = Brokers.runsLocally(env.getConfiguration());
        producerSettings.checkTransactionTimeout((runsLocally ? brokers : brokers.withoutFile()).checkProperties());
        if (runsLocally) {
            brokers.checkContact();
        }

        int parallelism = records.getParallelism();
        Sequencer sequencer = mayHaveLeftovers
                ? new Reconciler(brokers, producerSettings, settings.live())
                : new Sequencer(settings.delivery());
        records.transform(mayHaveLeftovers ? "reconcile" : "number", records.getType(), sequencer)
                .uid("seq-kafka")
                .setParallelism(parallelism)
                .transform("hold sources", records.getType(), new SourcesRowDelay())
                .uid("hold-kafka")
                .setParallelism(parallelism)
                .transform("watch topics", records.getType(), new TopicWatch(brokers, producerSettings))
                .uid("watch-kafka")
                .setParallelism(parallelism)
                .sinkTo(new TopicsSink(brokers, producerSettings))
                .name("kafka " + to.name())
                .uid("sink-kafka")
                .setParallelism(parallelism);
    }
}
