package dev.muster.rules;

/**
 * The logic of one stage, for one key.
 *
 * <p>Its caller keeps to clock order. It applies all events of an instant, then settles that instant; and it settles
 * each instant that {@link #due} names before it goes past it. Rules are judged only on settling, so that updates with
 * one timestamp are judged together.
 */
public interface KeyedLogic<E> {
    void apply(E event, RuleContext context);

    /** Whether the event shows that time has passed. If not, it is applied at the watermark and ends no wait. */
    default boolean advancesClock(E event) {
        return true;
    }

    /** Ends the waits that are due, forgets what has expired and judges the rules. */
    void settle(RuleContext context);

    /** Takes all rows as changed and has all rules judged anew, because the settings or the output may have changed. */
    void refresh(RuleContext context);

    /**
     * States the rows that were held back to merge their changes. Which those are is not stored, so this is called
     * before the key leaves the cache.
     */
    default void writeRows(RuleContext context) {}

    /** The next instant to settle even if no event comes; {@link RuleContext#NEVER} if there is none. */
    long due();

    /** Whether the key has no state left. */
    boolean isEmpty();
}
