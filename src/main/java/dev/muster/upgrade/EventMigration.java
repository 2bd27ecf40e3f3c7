package dev.muster.upgrade;

import static java.util.Objects.requireNonNull;

import dev.muster.rules.Store;
import dev.muster.runtime.KeyedStates;
import dev.muster.runtime.ReorderBuffer;
import dev.muster.runtime.StageMigration;
import dev.muster.serial.RawValue;
import dev.muster.state.runtime.EventPage;
import dev.muster.state.runtime.Progress;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import org.apache.flink.api.common.functions.FilterFunction;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.typeutils.base.ListSerializer;
import org.apache.flink.api.common.typeutils.base.LongSerializer;
import org.apache.flink.util.function.FunctionWithException;
import org.apache.flink.util.function.ThrowingConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Moves the events that waited for the watermark into today's {@link ReorderBuffer}. Release 0.1.0 kept a key's events in
 * one list, and 0.2.0 in pages of types that have changed since.
 */
public final class EventMigration {
    private static final String LIST = "inbox";
    private static final String PAGES = "inbox-pages";

    /** Turns a stored event into today's, or gives null if it has dropped the event or taken it elsewhere. */
    interface Converter<E> extends FunctionWithException<RawValue, @Nullable E, Exception> {}

    private EventMigration() {}

    /** For a stage that has nothing else to migrate. */
    public static <E> StageMigration<E> of(Class<E> type) {
        return of(type, event -> true);
    }

    /** The same, without the events that today's stage has no use for. */
    public static <E> StageMigration<E> of(Class<E> type, FilterFunction<E> keep) {
        return (backend, store, logic) -> {
            move(new FormerState(backend, store), type, keeping(type, keep));
            return logic;
        };
    }

    static <E> Converter<E> keeping(Class<E> type, FilterFunction<E> keep) {
        Function<RawValue, E> reader = RawValue.reader(type);
        return stored -> {
            E event = reader.apply(stored);
            return keep.filter(event) ? event : null;
        };
    }

    static <E> void move(FormerState former, Class<E> type, Converter<E> converter) {
        for (String key : former.keysIn(LIST)) {
            ListState<RawValue> list =
                    former.store().getListState(new ListStateDescriptor<>(LIST, RawValue.serializer()));
            rebuffer(former, key, type, converter, (pages, events) -> {
                for (RawValue event : list.get()) {
                    events.accept(event);
                }
                list.clear();
            });
        }
        for (String key : former.keysIn(PAGES)) {
            MapState<Long, List<RawValue>> stored = former.store()
                    .getMapState(new MapStateDescriptor<>(
                            PAGES, LongSerializer.INSTANCE, new ListSerializer<>(RawValue.serializer())));
            rebuffer(former, key, type, converter, (pages, events) -> {
                for (EventPage page : pages) {
                    List<RawValue> all = stored.get(page.id());
                    for (RawValue event : all.subList(page.taken(), all.size())) {
                        events.accept(event);
                    }
                }
                stored.clear();
            });
        }
    }

    /** Takes a key's events out of a former state. Those of one clock time come in their order of arrival. */
    private interface Drain {
        void to(List<EventPage> pages, ThrowingConsumer<RawValue, Exception> events) throws Exception;
    }

    private static <E> void rebuffer(
            FormerState former, String key, Class<E> type, Converter<E> converter, Drain drain) {
        former.backend().setCurrentKey(key);
        former.edit(state -> {
            Store.Cell<Progress> cell = state.cell(KeyedStates.PROGRESS, Progress.class);
            Progress progress = requireNonNull(cell.get());
            List<EventPage> pages = progress.pages.stream()
                    .sorted(Comparator.comparingLong(EventPage::id))
                    .toList();
            progress.pages = List.of();
            ReorderBuffer<E> buffer = new ReorderBuffer<>(ReorderBuffer.state(former.store(), type), progress);
            drain.to(pages, stored -> {
                E event = converter.apply(stored);
                if (event != null) {
                    buffer.add(event);
                }
                if (buffer.hasFullPage()) {
                    buffer.writeBack();
                }
            });
            buffer.writeBack();
            cell.set(progress);
        });
    }
}
