package dev.muster.pipeline;

import dev.muster.format.RecordWriter;
import dev.muster.model.Published;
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
 * One operator's means of writing records. Each operator stores the epoch itself, so that no stage has to see every
 * record.
 *
 * @param salt goes into the digests of written rows: with another one none matches, and every row is written once more
 */
record RowOutput(RecordWriter writer, long salt, Consumer<Published> out) {
    static RowOutput open(OperatorStateStore store, Wiring wiring, Consumer<Published> out) throws Exception {
        UUID place = wiring.destination() == null
                ? UUID.randomUUID()
                : UUID.nameUUIDFromBytes(
                        (wiring.cluster() + "\n" + wiring.destination()).getBytes(StandardCharsets.UTF_8));
        return new RowOutput(writer(store, wiring), place.getLeastSignificantBits(), out);
    }

    static RecordWriter writer(OperatorStateStore store, Wiring wiring) throws Exception {
        ListState<Long> stored = store.getUnionListState(new ListStateDescriptor<>("epoch", Types.LONG));
        Iterator<Long> restored = stored.get().iterator();
        long epoch = restored.hasNext() ? restored.next() : wiring.epoch();
        stored.update(List.of(epoch));
        return new RecordWriter(wiring.cluster(), epoch);
    }
}
