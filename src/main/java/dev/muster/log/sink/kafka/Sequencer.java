package dev.muster.log.sink.kafka;

import dev.muster.config.Delivery;
import dev.muster.log.SerializedRecord;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * Numbers the records so that {@code seq} is a fencing token: whatever a run writes outranks all that an earlier run
 * has written or can still write. A run lasts from a start or restore to the next.
 *
 * <p>The stages' own numbers follow the clock, and cannot do that. A restored run may date an update earlier than the
 * crashed one did, and a zombie, which is a run that was given up while it was paused, wakes to the latest time of all.
 * So each writer counts up by one from the time of its start in microseconds. It writes less than a record a
 * microsecond, and thus never reaches the start of a later run.
 */
class Sequencer extends AbstractStreamOperator<SerializedRecord>
        implements OneInputStreamOperator<SerializedRecord, SerializedRecord> {
    private static final long serialVersionUID = 1L;

    /** More records than a writer goes on to write after its last known one. */
    private static final long HEADROOM = 1_000_000;

    private final Delivery delivery;

    private transient ListState<Long> stored;

    /** Only the task's thread changes it. */
    private transient volatile long last;

    Sequencer(Delivery delivery) {
        this.delivery = delivery;
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        super.initializeState(context);
        last = TimeUnit.MILLISECONDS.toMicros(getProcessingTimeService().getCurrentProcessingTime());
        stored = context.getOperatorStateStore().getUnionListState(new ListStateDescriptor<>("seq", Types.LONG));
        stored.get().forEach(this::startAbove);
    }

    /** Starts above an earlier run that has reached this {@code seq}, in case its machine's clock was ahead. */
    final void startAbove(long seq) {
        last = Math.max(last, seq + HEADROOM);
    }

    @Override
    public void processElement(StreamRecord<SerializedRecord> element) throws Exception {
        emit(element.getValue());
    }

    /** Emits a record under the next {@code seq}. */
    final void emit(SerializedRecord record) {
        // Transactions fence a zombie, so there seq may keep up with the clock. That also outranks what releases up to
        // 0.2.0 have written, of which such a run knows only through its stages.
        long seq = Math.max(last + 1, delivery == Delivery.EXACTLY_ONCE ? record.seq() : 0);
        last = seq;
        output.collect(new StreamRecord<>(record.withSeq(seq)));
    }

    /** The {@code seq} of the last record. Any thread may ask. */
    final long lastSeq() {
        return last;
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        super.snapshotState(context);
        stored.update(List.of(last));
    }
}
