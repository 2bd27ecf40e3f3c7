package dev.muster.pipeline;

import dev.muster.rules.Ledger;
import dev.muster.rules.Moment;
import dev.muster.rules.Policy;
import dev.muster.rules.Store;
import dev.muster.serial.CompactType;
import dev.muster.state.Timed;
import java.io.Serializable;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/** A stage whose inputs race. An event waits until the watermark shows that nothing earlier can come. */
final class OrderedStage<E extends Timed> extends Stage<E, OrderedStage.OrderedKey<E>> {
    private static final long serialVersionUID = 1L;

    /** Opens the stage's ledger where the operator runs. */
    interface Ledgers<E> extends Serializable {
        Ledger<E> open(Store store, Policy policy);
    }

    private final Class<E> eventType;
    private final Ledgers<E> ledgers;
    private transient ListState<E> waiting;

    OrderedStage(Wiring wiring, Class<E> eventType, Ledgers<E> ledgers) {
        super(wiring);
        this.eventType = eventType;
        this.ledgers = ledgers;
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        super.initializeState(context);
        waiting = context.getKeyedStateStore()
                .getListState(new ListStateDescriptor<>("inbox", CompactType.of(eventType)));
    }

    @Override
    OrderedKey<E> openKey(String name) {
        return new OrderedKey<>(name, this);
    }

    @Override
    Ledger<E> ledger(Store store) {
        return ledgers.open(store, wiring.policy());
    }

    @Override
    void accept(StreamRecord<E> element, OrderedKey<E> key) {
        key.inbox.add(element.getValue());
    }

    /** A key with an inbox. */
    static final class OrderedKey<E extends Timed> extends OpenKey<E> {
        private final Inbox<E> inbox;

        private OrderedKey(String name, OrderedStage<E> stage) {
            super(name, stage);
            inbox = new Inbox<>(stage.waiting, progress);
        }

        @Override
        void advance(long watermark) throws Exception {
            while (inbox.next() - 1 <= watermark) {
                E event = inbox.take();
                apply(event, event.clock());
            }
            super.advance(watermark);
        }

        @Override
        long nextStep() {
            return Math.min(super.nextStep(), inbox.next() == Moment.NEVER ? Moment.NEVER : inbox.next() - 1);
        }

        @Override
        int weight() {
            return super.weight() + inbox.arrivals();
        }

        @Override
        void close(long watermark, KeyTimer timer) throws Exception {
            inbox.writeBack();
            super.close(watermark, timer);
        }
    }
}
