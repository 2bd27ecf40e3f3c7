package dev.muster.rules;

import dev.muster.state.violation.Rule;
import java.util.List;
import java.util.stream.Stream;

/**
 * What settings, alerts and views know of a rule. The subclass in a stage's package says how that stage evaluates it.
 * Rules are immutable; their episodes are in the stage's state.
 */
public abstract class ViolationRule {
    private final Rule name;
    private final RuleSettings defaults;
    private final List<String> ownSettings;

    /** @param ownSettings the keys that it takes besides those of all rules */
    protected ViolationRule(Rule name, RuleSettingsBuilder defaults, String... ownSettings) {
        this.name = name;
        this.defaults = defaults.build();
        this.ownSettings = List.of(ownSettings);
    }

    public final Rule name() {
        return name;
    }

    public final RuleSettings defaults() {
        return defaults;
    }

    public final List<String> ownSettings() {
        return ownSettings;
    }

    /** Whether {@code for} may be 0s. */
    public boolean canFireAtOnce() {
        return true;
    }

    /** All the keys that it takes. */
    public final List<String> settingKeys() {
        return Stream.concat(Stream.of("enabled", "severity", "for", "clearAfter"), ownSettings.stream())
                .toList();
    }
}
