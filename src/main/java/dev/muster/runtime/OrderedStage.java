package dev.muster.runtime;

import dev.muster.rules.KeyedLogic;
import dev.muster.rules.Policy;
import dev.muster.rules.RuleContext;
import dev.muster.rules.Store;
import dev.muster.serial.CompactType;
import dev.muster.state.TimedEvent;
import java.io.Serializable;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/** A stage whose inputs race. An event waits until the watermark shows that nothing earlier can come. */
public final class OrderedStage<E extends TimedEvent> extends MiniBatchOperator<E, OrderedStage.OrderedKey<E>> {
    private static final long serialVersionUID = 1L;

    /** Opens the stage's ledger where the operator runs. */
    public interface LogicFactory<E> extends Serializable {
        KeyedLogic<E> open(Store store, Policy policy);
    }

    private final Class<E> eventType;
    private final LogicFactory<E> logicFactory;
    private transient ListState<E> waiting;

    public OrderedStage(StageConfig config, Class<E> eventType, LogicFactory<E> logicFactory) {
        super(config);
        this.eventType = eventType;
        this.logicFactory = logicFactory;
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
    KeyedLogic<E> logic(Store store) {
        return logicFactory.open(store, config.policy());
    }

    @Override
    void accept(StreamRecord<E> element, OrderedKey<E> key) {
        key.reorderBuffer.add(element.getValue());
    }

    /** A key with an inbox. */
    static final class OrderedKey<E extends TimedEvent> extends CachedKey<E> {
        private final ReorderBuffer<E> reorderBuffer;

        private OrderedKey(String name, OrderedStage<E> stage) {
            super(name, stage);
            reorderBuffer = new ReorderBuffer<>(stage.waiting, progress);
        }

        @Override
        void advance(long watermark) throws Exception {
            while (reorderBuffer.next() - 1 <= watermark) {
                E event = reorderBuffer.take();
                apply(event, event.clock());
            }
            super.advance(watermark);
        }

        @Override
        long nextStep() {
            return Math.min(
                    super.nextStep(),
                    reorderBuffer.next() == RuleContext.NEVER ? RuleContext.NEVER : reorderBuffer.next() - 1);
        }

        @Override
        int weight() {
            return super.weight() + reorderBuffer.arrivals();
        }

        @Override
        void close(long watermark, KeyTimer timer) throws Exception {
            reorderBuffer.writeBack();
            super.close(watermark, timer);
        }
    }
}
