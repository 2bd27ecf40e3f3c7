package dev.muster.upgrade;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.muster.rules.RuleContext;
import dev.muster.runtime.KeyedStates;
import dev.muster.runtime.ReorderBuffer;
import dev.muster.runtime.StageMigration;
import dev.muster.serial.CompactType;
import dev.muster.serial.RawSerializers;
import dev.muster.serial.RawValue;
import dev.muster.state.Due;
import dev.muster.state.cluster.JobId;
import dev.muster.state.coverage.Site;
import dev.muster.state.coverage.SystemJobEvent;
import dev.muster.state.node.NodeEvent;
import dev.muster.state.node.NodeEventBuilder;
import dev.muster.state.runtime.EventPage;
import dev.muster.state.runtime.Progress;
import dev.muster.upgrade.SystemJobMigration.Inheritance;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.flink.api.common.state.KeyedStateStore;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.common.typeutils.base.ListSerializer;
import org.apache.flink.api.common.typeutils.base.LongSerializer;
import org.apache.flink.streaming.api.operators.StreamMap;
import org.apache.flink.streaming.util.KeyedOneInputStreamOperatorTestHarness;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The buffered events that the stored savepoints have too few of. The records here have the released layouts' fields. */
class EventMigrationTest {
    private static final JobId JOB = new JobId("default", "agent");

    enum StoredKind {
        PRESENCE,
        INHERITANCE,
        REFRESH
    }

    record StoredSystemEvent(
            long clock,
            JobId job,
            StoredKind kind,
            @Nullable Inheritance inheritance,
            @Nullable List<Site> sites,
            long lastRemoval) {}

    private final StreamMap<String, String> operator = new StreamMap<>(key -> key);
    private final Progress progress = new Progress();
    private KeyedOneInputStreamOperatorTestHarness<String, String, String> harness;
    private KeyedStateStore store;
    private int eventCount;

    @BeforeEach
    void open() throws Exception {
        harness = new KeyedOneInputStreamOperatorTestHarness<>(operator, (String key) -> key, Types.STRING);
        harness.open();
        operator.setCurrentKey("key");
        store = operator.getKeyedStateStore();
        progressState().update(progress);
    }

    @AfterEach
    void close() throws Exception {
        harness.close();
    }

    @Test
    void shouldKeepTheOrderOfTheFirstReleasesList() throws Exception {
        List<NodeEvent> arrived =
                new Random(1).ints(2500, 0, 5).mapToObj(this::event).toList();
        ListState<RawValue> list =
                store.getListState(new ListStateDescriptor<>("inbox", RawSerializers.inLayoutOf(NodeEvent.class)));
        list.addAll(raw(NodeEvent.class, arrived));

        assertThat(migrate(EventMigration.of(NodeEvent.class), NodeEvent.class))
                .isEqualTo(arrived.stream()
                        .sorted(Comparator.comparingLong(NodeEvent::clock))
                        .toList());
        assertThat(list.get()).isEmpty();
    }

    @Test
    void shouldTakeOnlyTheRestOfAPageThatWasPartlyApplied() throws Exception {
        List<NodeEvent> older = List.of(event(1), event(2), event(3));
        List<NodeEvent> newer = List.of(event(2), event(4));
        pages(NodeEvent.class).putAll(Map.of(1L, raw(NodeEvent.class, older), 2L, raw(NodeEvent.class, newer)));
        progress.pages = List.of(new EventPage(2, 0, 2), new EventPage(1, 1, 2));

        assertThat(migrate(EventMigration.of(NodeEvent.class), NodeEvent.class))
                .containsExactly(older.get(1), newer.get(0), older.get(2), newer.get(1));
        assertThat(pages(NodeEvent.class).isEmpty()).isTrue();
    }

    @Test
    void shouldFinishAHandoverThatTheSecondReleaseHadBegun() throws Exception {
        Due due = new Due(7, Due.Kind.COVERAGE, "n1");
        Inheritance inheritance = new Inheritance(null, Map.of(), Map.of(), List.of(due));
        pages(StoredSystemEvent.class)
                .put(
                        1L,
                        raw(
                                StoredSystemEvent.class,
                                List.of(
                                        new StoredSystemEvent(
                                                0, JOB, StoredKind.INHERITANCE, inheritance, List.of(), 42),
                                        new StoredSystemEvent(5, JOB, StoredKind.REFRESH, null, null, 0),
                                        new StoredSystemEvent(6, JOB, StoredKind.PRESENCE, null, null, 0))));
        progress.pages = List.of(new EventPage(1, 0, 0));

        List<SystemJobEvent> events = migrate(new SystemJobMigration(), SystemJobEvent.class);

        assertThat(events)
                .extracting(SystemJobEvent::clock, SystemJobEvent::kind)
                .containsExactly(
                        tuple(0L, SystemJobEvent.Kind.MIGRATED),
                        tuple(5L, SystemJobEvent.Kind.MIGRATED),
                        tuple(6L, SystemJobEvent.Kind.PRESENCE));
        assertThat(events.subList(0, 2))
                .extracting(event ->
                        RawValue.reader(SystemJobMigration.Message.class).apply(RawValue.fromBytes(event.migrated())))
                .containsExactly(
                        new SystemJobMigration.Message(inheritance, List.of(), 42),
                        new SystemJobMigration.Message(null, null, 0));
    }

    private NodeEvent event(int clock) {
        return NodeEventBuilder.builder()
                .clock(clock)
                .nodeId("n" + eventCount++)
                .build();
    }

    private static <T> List<RawValue> raw(Class<T> type, List<T> values) {
        return values.stream().map(value -> RawValue.of(type, value)).toList();
    }

    private MapState<Long, List<RawValue>> pages(Class<?> type) {
        return store.getMapState(new MapStateDescriptor<>(
                "inbox-pages", LongSerializer.INSTANCE, new ListSerializer<>(RawSerializers.inLayoutOf(type))));
    }

    private ValueState<Progress> progressState() {
        return store.getState(new ValueStateDescriptor<>(KeyedStates.PROGRESS, CompactType.of(Progress.class)));
    }

    /** The events in the order in which today's buffer then gives them. */
    private <E> List<E> migrate(StageMigration<E> migration, Class<E> type) throws Exception {
        migration.restore(operator.getKeyedStateBackend(), store, (state, policy) -> {
            throw new AssertionError("No key is loaded");
        });
        ReorderBuffer<E> buffer = new ReorderBuffer<>(
                ReorderBuffer.state(store, type), progressState().value());
        List<E> taken = new ArrayList<>();
        while (buffer.next() != RuleContext.NEVER) {
            taken.add(buffer.take());
        }
        return taken;
    }
}
