package dev.muster.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.rules.RuleContext;
import dev.muster.state.node.NodeEvent;
import dev.muster.state.node.NodeEventBuilder;
import dev.muster.state.runtime.Progress;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.operators.StreamMap;
import org.apache.flink.streaming.util.KeyedOneInputStreamOperatorTestHarness;
import org.junit.jupiter.api.Test;

class ReorderBufferTest {
    private final Random random = new Random(1);
    private final List<NodeEvent> arrived = new ArrayList<>();

    private NodeEvent arrive() {
        NodeEvent event = NodeEventBuilder.builder()
                .clock(random.nextInt(5))
                .nodeId("n" + arrived.size())
                .build();
        arrived.add(event);
        return event;
    }

    @Test
    void shouldKeepTheOrderOfStoredAndLaterEventsThroughEvictions() throws Exception {
        StreamMap<String, String> operator = new StreamMap<>(key -> key);
        try (var harness = new KeyedOneInputStreamOperatorTestHarness<>(operator, (String key) -> key, Types.STRING)) {
            harness.open();
            operator.setCurrentKey("key");
            var state = ReorderBuffer.state(operator.getKeyedStateStore(), NodeEvent.class);
            Progress progress = new Progress();
            ReorderBuffer<NodeEvent> buffer = new ReorderBuffer<>(state, progress);
            for (int i = 0; i < 2500; i++) {
                buffer.add(arrive());
            }
            buffer.writeBack();
            for (int i = 0; i < 1700; i++) {
                buffer.add(arrive());
            }

            List<NodeEvent> taken = new ArrayList<>();
            while (buffer.next() != RuleContext.NEVER) {
                taken.add(buffer.take());
                if (taken.size() % 333 == 0) {
                    buffer.writeBack();
                    buffer = new ReorderBuffer<>(state, progress);
                }
            }

            arrived.sort(Comparator.comparingLong(NodeEvent::clock));
            assertThat(taken).isEqualTo(arrived);

            assertThat(state.isEmpty()).isTrue();
        }
    }
}
