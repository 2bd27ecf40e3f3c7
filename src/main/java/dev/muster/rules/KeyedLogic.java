package dev.muster.rules;

/**
 * The logic of one stage, for one key.
 *
 * <p>The operator calls it in clock-time order: {@link #apply} for all events of an instant, then {@link #settle}. It
 * also calls {@code settle} at each {@link #due} time, as a timer would. Rules are evaluated only there, so they never
 * see half of the updates that share a timestamp.
 */
public interface KeyedLogic<E> {
    void apply(E event, RuleContext context);

    /**
     * Whether the event advances the key's clock. If not, it is applied at the watermark's time and fires no deadline.
     */
    default boolean advancesClock(E event) {
        return true;
    }

    /** Fires the deadlines that are due, removes expired state and evaluates the rules. */
    default void settle(RuleContext context) {}

    /** After a restore, rewrites all rows and re-evaluates all rules: settings or output may have changed. */
    void refresh(RuleContext context);

    /**
     * Emits the dirty rows, which are deferred so that several changes give one record. The dirty marks are not in
     * Flink's state, so this is called before the key is evicted from the cache.
     */
    default void writeRows(RuleContext context) {}

    /**
     * Called last before the key's state is written to the backend, to put it into a smaller form that the next call
     * undoes. Returns whether it did, which says that the key expects no more events.
     */
    default boolean archive(RuleContext context) {
        return false;
    }

    /** The next instant to settle even if no event comes; {@link RuleContext#NEVER} if there is none. */
    default long due() {
        return RuleContext.NEVER;
    }

    /** False only if no rule of the key is excused, waiting or firing, so that there is no finding to render. */
    default boolean mayHaveFindings() {
        return !isEmpty();
    }

    /** Whether the key has no state left. */
    boolean isEmpty();
}
