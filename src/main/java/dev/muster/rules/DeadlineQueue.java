package dev.muster.rules;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.state.Due;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A key's deadlines, earliest first, as a binary heap in a table.
 *
 * <p>Flink's timers do not fit: they fire only at a watermark, while a job must process its due deadlines before it
 * applies a later update. Entries cannot be cancelled, so the caller checks that a polled one still applies.
 */
public final class DeadlineQueue {
    /** Ties are broken too, so that the output does not depend on the order in which entries were added. */
    private static final Comparator<Due> ORDER =
            Comparator.comparingLong(Due::time).thenComparing(Due::id);

    private final Store.Table<Integer, Due> heap;
    private final Store.Cell<Integer> size;

    public DeadlineQueue(Store store) {
        this(store, "agenda", "agenda-size");
    }

    public DeadlineQueue(Store store, String heapName, String sizeName) {
        heap = store.table(heapName, Integer.class, Due.class);
        size = store.cell(sizeName, Integer.class);
    }

    public void add(long time, Due.Kind kind, String id) {
        Due due = new Due(time, kind, id);
        int at = requireNonNullElse(size.get(), 0);
        size.set(at + 1);
        while (at > 0) {
            Due parent = entry((at - 1) / 2);
            if (ORDER.compare(parent, due) <= 0) {
                break;
            }
            heap.set(at, parent);
            at = (at - 1) / 2;
        }
        heap.set(at, due);
    }

    public long next() {
        Due first = heap.get(0);
        return first == null ? RuleContext.NEVER : first.time();
    }

    /** Takes the earliest entry if it is due by this time. */
    public @Nullable Due poll(long now) {
        Due first = heap.get(0);
        if (first == null || first.time() > now) {
            return null;
        }
        int left = requireNonNull(size.get()) - 1;
        Due last = entry(left);
        heap.set(left, null);
        size.set(left == 0 ? null : left);
        if (left > 0) {
            siftDown(last, left);
        }
        return first;
    }

    private void siftDown(Due moved, int count) {
        int at = 0;
        for (int child = 1; child < count; child = 2 * at + 1) {
            Due earlier = entry(child);
            Due sibling = heap.get(child + 1);
            if (sibling != null && ORDER.compare(sibling, earlier) < 0) {
                earlier = sibling;
                child++;
            }
            if (ORDER.compare(moved, earlier) <= 0) {
                break;
            }
            heap.set(at, earlier);
            at = child;
        }
        heap.set(at, moved);
    }

    /** The entries, in no order. */
    public List<Due> all() {
        return List.copyOf(heap.all().values());
    }

    public void clear() {
        heap.clear();
        size.set(null);
    }

    private Due entry(int index) {
        return requireNonNull(heap.get(index));
    }
}
