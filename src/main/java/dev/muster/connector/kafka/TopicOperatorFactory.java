package dev.muster.connector.kafka;

import dev.muster.input.update.Update;
import dev.muster.kafka.Brokers;
import dev.muster.serial.StateFallback;
import dev.muster.state.source.KafkaProgress;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.runtime.operators.coordination.OperatorCoordinator;
import org.apache.flink.runtime.operators.coordination.OperatorEventDispatcher;
import org.apache.flink.streaming.api.operators.AbstractStreamOperatorFactory;
import org.apache.flink.streaming.api.operators.CoordinatedOperatorFactory;
import org.apache.flink.streaming.api.operators.OneInputStreamOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;

/** Creates a {@link TopicOperator}, and connects it to its {@link AlignmentCoordinator}. */
final class TopicOperatorFactory extends AbstractStreamOperatorFactory<Update>
        implements OneInputStreamOperatorFactory<KafkaMessage, Update>, CoordinatedOperatorFactory<Update> {
    private static final long serialVersionUID = 1L;

    private final Brokers brokers;
    private final String topic;
    /** How many the job reads. */
    private final int topics;

    private final String format;
    private final StateFallback<KafkaProgress> fallback;

    TopicOperatorFactory(
            Brokers brokers, String topic, int topics, String format, StateFallback<KafkaProgress> fallback) {
        this.brokers = brokers;
        this.topic = topic;
        this.topics = topics;
        this.format = format;
        this.fallback = fallback;
    }

    @Override
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // Flink's signature.
    public <T extends StreamOperator<Update>> T createStreamOperator(StreamOperatorParameters<Update> parameters) {
        OperatorID id = parameters.getStreamConfig().getOperatorID();
        OperatorEventDispatcher events = parameters.getOperatorEventDispatcher();
        Alignment alignment = new Alignment(events.getOperatorEventGateway(id), parameters.getContainingTask());
        events.registerEventHandler(id, alignment);
        return (T) new TopicOperator(parameters, alignment, brokers, topic, topics, format, fallback);
    }

    @Override
    public OperatorCoordinator.Provider getCoordinatorProvider(String name, OperatorID id) {
        return new AlignmentCoordinator.Factory(id, topic);
    }

    @Override
    public Class<TopicOperator> getStreamOperatorClass(ClassLoader classes) {
        return TopicOperator.class;
    }
}
