package dev.muster.runtime;

import dev.muster.serial.Noticeboard;
import java.util.List;
import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.OperatorStateStore;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.util.FlinkRuntimeException;
import org.jspecify.annotations.Nullable;

/**
 * The epoch of an operator's records. Each operator stores it itself, so that the records need not pass one operator to
 * get it. A stage that a savepoint lacks takes over that of {@code intake}, which every release has.
 */
public final class Epoch {
    private final ListState<Long> stored;
    private final Noticeboard board;
    private final long fresh;
    private @Nullable Long value;

    /** @param fresh the epoch of a start without state */
    public Epoch(OperatorStateStore store, RuntimeContext context, long fresh) throws Exception {
        this.stored = store.getUnionListState(new ListStateDescriptor<>("epoch", Types.LONG));
        this.board = new Noticeboard(context, "epoch");
        this.fresh = fresh;
        for (long restored : stored.get()) {
            value = restored;
        }
        if (value != null) {
            stored.update(List.of(value));
        }
    }

    /** Offers a restored epoch to the stages that have none. */
    public void offer() throws Exception {
        if (value != null) {
            board.post(List.of(value.toString()));
        }
    }

    /** A stage must ask only once something has come through {@code intake}, which has made its offer by then. */
    public long get() {
        if (value == null) {
            try {
                value = board.read().stream().map(Long::valueOf).findFirst().orElse(fresh);
                stored.update(List.of(value));
            } catch (Exception e) {
                throw new FlinkRuntimeException("Could not settle the epoch", e);
            }
        }
        return value;
    }
}
