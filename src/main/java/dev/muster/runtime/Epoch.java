package dev.muster.runtime;

import dev.muster.serial.StateFallback;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.OperatorStateStore;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.util.FlinkRuntimeException;
import org.jspecify.annotations.Nullable;

/**
 * The epoch of an operator's records: the time of the job's start without state, by which readers tell one run's records
 * from another's. Each operator stores its own copy, so that the records need not pass one operator to get it.
 */
public final class Epoch {
    private final ListState<Long> stored;
    private final Callable<List<Long>> inherited;
    private final long fresh;
    private @Nullable Long value;

    /**
     * @param fresh the epoch of a start without state
     * @param fallback for a stage that the restored snapshot lacks. It is asked at the first {@link #get}
     */
    public Epoch(OperatorStateStore store, RuntimeContext context, long fresh, StateFallback<Long> fallback)
            throws Exception {
        this.stored = state(store);
        this.inherited = () -> fallback.find(store, context);
        this.fresh = fresh;
        stored.get().forEach(restored -> value = restored);
        if (value != null) {
            stored.update(List.of(value));
        }
    }

    public static ListState<Long> state(OperatorStateStore store) throws Exception {
        return store.getUnionListState(new ListStateDescriptor<>("epoch", Types.LONG));
    }

    public long get() {
        if (value == null) {
            try {
                value = inherited.call().stream().findFirst().orElse(fresh);
                stored.update(List.of(value));
            } catch (Exception e) {
                throw new FlinkRuntimeException("Could not settle the epoch", e);
            }
        }
        return value;
    }
}
