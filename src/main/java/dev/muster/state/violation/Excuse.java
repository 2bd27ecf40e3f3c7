package dev.muster.state.violation;

import dev.muster.state.Labels;
import java.util.Comparator;

/**
 * What keeps a rule's condition from holding for now.
 *
 * @param ends when the condition will hold if nothing changes; {@code Long.MAX_VALUE} for never
 */
public record Excuse(Kind kind, long ends) {

    public static final Comparator<Excuse> FIRST_TO_END =
            Comparator.comparingLong(Excuse::ends).thenComparing(Excuse::kind);

    /** A grace period, or a rolling update. */
    public enum Kind {
        GRACE,
        UPDATE;

        @Override
        public String toString() {
            return Labels.kebab(this);
        }
    }
}
