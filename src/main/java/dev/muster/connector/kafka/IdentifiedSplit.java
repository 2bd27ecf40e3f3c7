package dev.muster.connector.kafka;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.core.io.SimpleVersionedSerialization;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.jspecify.annotations.Nullable;

/** A partition's offset, with the id of the topic that it is an offset of. The connector knows a topic only by name. */
final class IdentifiedSplit extends KafkaPartitionSplit {
    private final String topicId;

    IdentifiedSplit(KafkaPartitionSplit split, String topicId) {
        super(split.getTopicPartition(), split.getStartingOffset());
        this.topicId = topicId;
    }

    /** Null for a split that release 0.1.0 stored. */
    static @Nullable String topicIdOf(KafkaPartitionSplit split) {
        return split instanceof IdentifiedSplit identified ? identified.topicId : null;
    }

    /** Prefixes the connector's format with the topic id. Also reads the bare format, which release 0.1.0 stored. */
    record Serializer(SimpleVersionedSerializer<KafkaPartitionSplit> connector)
            implements SimpleVersionedSerializer<KafkaPartitionSplit> {
        /** Far above the connector's version numbers, so that the two formats can be told apart. */
        private static final int VERSION = 1000;

        @Override
        public int getVersion() {
            return VERSION;
        }

        @Override
        public byte[] serialize(KafkaPartitionSplit split) throws IOException {
            DataOutputSerializer out = new DataOutputSerializer(128);
            out.writeUTF(requireNonNullElse(topicIdOf(split), ""));
            SimpleVersionedSerialization.writeVersionAndSerialize(connector, split, out);
            return out.getCopyOfBuffer();
        }

        @Override
        public KafkaPartitionSplit deserialize(int version, byte[] bytes) throws IOException {
            if (version != VERSION) {
                return connector.deserialize(version, bytes);
            }
            DataInputDeserializer in = new DataInputDeserializer(bytes);
            String topicId = in.readUTF();
            KafkaPartitionSplit split = SimpleVersionedSerialization.readVersionAndDeSerialize(connector, in);
            return topicId.isEmpty() ? split : new IdentifiedSplit(split, topicId);
        }
    }
}
