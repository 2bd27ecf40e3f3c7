package dev.muster.rules;

import dev.muster.state.violation.Rule;
import java.util.List;

/**
 * What settings, alerts and views know of a rule. The interface that extends this one in a stage's package says how
 * that stage judges it. Rules hold no state of their own.
 */
public interface ViolationRule {
    Rule name();

    RuleSettings defaults();

    /** The keys that it takes besides those of all rules. */
    default List<String> ownSettings() {
        return List.of();
    }

    /** Whether {@code for} may be 0s. */
    default boolean canFireAtOnce() {
        return true;
    }
}
