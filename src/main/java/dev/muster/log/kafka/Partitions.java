package dev.muster.log.kafka;

import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.TopicPartition;

/** Lists the partitions of topics, and looks up their offsets. */
public final class Partitions {
    private Partitions() {}

    public static List<TopicPartition> of(Collection<TopicDescription> topics) {
        return topics.stream()
                .flatMap(topic ->
                        topic.partitions().stream().map(each -> new TopicPartition(topic.name(), each.partition())))
                .toList();
    }

    public static ListOffsetsResult offsets(
            Admin admin, List<TopicPartition> partitions, OffsetSpec which, ListOffsetsOptions options) {
        return admin.listOffsets(partitions.stream().collect(Collectors.toMap(each -> each, each -> which)), options);
    }
}
