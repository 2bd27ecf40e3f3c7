package dev.muster.runtime;

import dev.muster.output.RecordWriter;
import dev.muster.output.SerializedRecord;
import java.nio.charset.StandardCharsets;
import java.util.Iterator;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.OperatorStateStore;
import org.apache.flink.api.common.typeinfo.Types;

/**
 * What the {@link RowEmitter}s of one operator share.
 *
 * @param salt is mixed into the digest of each written row. It changes with {@link StageConfig#destination}; then no
 *     stored digest matches, and every row is written again
 * @param mayHaveLeftovers whether the output keeps what was written after the checkpoint that is restored
 */
public record RowOutput(RecordWriter writer, long salt, boolean mayHaveLeftovers, Consumer<SerializedRecord> out) {
    public static RowOutput open(OperatorStateStore store, StageConfig config, Consumer<SerializedRecord> out)
            throws Exception {
        UUID place = config.destination() == null
                ? UUID.randomUUID()
                : UUID.nameUUIDFromBytes(
                        (config.cluster() + "\n" + config.destination()).getBytes(StandardCharsets.UTF_8));
        return new RowOutput(writer(store, config), place.getLeastSignificantBits(), config.destination() == null, out);
    }

    /** Each operator stores the epoch itself, so that the records need not pass one operator to get it. */
    public static RecordWriter writer(OperatorStateStore store, StageConfig config) throws Exception {
        ListState<Long> stored = store.getUnionListState(new ListStateDescriptor<>("epoch", Types.LONG));
        Iterator<Long> restored = stored.get().iterator();
        long epoch = restored.hasNext() ? restored.next() : config.epoch();
        stored.update(List.of(epoch));
        return new RecordWriter(config.cluster(), epoch);
    }
}
