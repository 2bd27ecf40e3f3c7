package dev.muster.pipeline;

import dev.muster.rules.Ledger;
import dev.muster.rules.Moment;
import dev.muster.rules.Policy;
import dev.muster.rules.Store;
import dev.muster.state.Timed;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;

/**
 * A stage whose inputs race. An event waits until the watermark shows that nothing earlier can come.
 *
 * <p>The events of one instant keep the order of their channel. Between channels they commute, and the instant is judged
 * only after all of them.
 */
final class OrderedStage<E extends Timed> extends Stage<E> {
    private static final long serialVersionUID = 1L;

    /** Opens the stage's ledger where the operator runs. */
    interface Ledgers<E> extends Serializable {
        Ledger<E> open(Store store, Policy policy);
    }

    private final Class<E> eventType;
    private final Ledgers<E> ledgers;

    private transient ListState<E> inbox;

    OrderedStage(Wiring wiring, Class<E> eventType, Ledgers<E> ledgers) {
        super(wiring);
        this.eventType = eventType;
        this.ledgers = ledgers;
    }

    @Override
    public void open(OpenContext context) throws Exception {
        super.open(context);
        inbox = getRuntimeContext().getListState(new ListStateDescriptor<>("inbox", eventType));
    }

    @Override
    Ledger<E> ledger(Store store) {
        return ledgers.open(store, wiring.policy());
    }

    @Override
    void accept(E event, Turn turn) throws Exception {
        if (event.clock() - 1 <= turn.context.timerService().currentWatermark()
                && event.clock() < turn.progress.waiting) {
            turn.apply(event, event.clock());
        } else {
            inbox.add(event);
            turn.progress.waiting = Math.min(turn.progress.waiting, event.clock());
        }
    }

    @Override
    void catchUp(long watermark, Turn turn) throws Exception {
        if (turn.progress.waiting - 1 > watermark) {
            return;
        }
        List<E> events = new ArrayList<>();
        inbox.get().forEach(events::add);
        events.sort(Comparator.comparingLong(Timed::clock));
        int applied = 0;
        for (; applied < events.size() && events.get(applied).clock() - 1 <= watermark; applied++) {
            turn.apply(events.get(applied), events.get(applied).clock());
        }
        inbox.update(events.subList(applied, events.size()));
        turn.progress.waiting = applied < events.size() ? events.get(applied).clock() : Moment.NEVER;
    }
}
