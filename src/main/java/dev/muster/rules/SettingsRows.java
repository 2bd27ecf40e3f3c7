package dev.muster.rules;

import dev.muster.log.row.RuleSettingsRow;
import dev.muster.state.cluster.Budget;
import dev.muster.state.violation.Rule;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Renders the rows of {@code rule-settings}, so that readers need no settings file, which may not be the job's. */
public final class SettingsRows {

    private SettingsRows() {}

    public static List<RuleSettingsRow> of(Policy policy) {
        List<RuleOverride> overrides = policy.overrides();
        List<RuleSettingsRow> rows = new ArrayList<>();
        rows.add(new RuleSettingsRow(RuleSettingsRow.DEFAULT, null, null, defaults()));
        rows.add(new RuleSettingsRow(RuleSettingsRow.SETTINGS, overrides.size(), null, written(policy.rules())));
        for (int i = 0; i < overrides.size(); i++) {
            RuleOverride override = overrides.get(i);
            rows.add(new RuleSettingsRow(
                    RuleSettingsRow.override(i + 1), null, override.match(), written(override.rules())));
        }
        return rows;
    }

    private static Map<String, Map<String, String>> written(Map<Rule, RuleSettings> rules) {
        Map<String, Map<String, String>> written = new TreeMap<>();
        rules.forEach((rule, settings) -> written.put(rule.toString(), settings.written()));
        written.values().removeIf(Map::isEmpty);
        return written;
    }

    private static Map<String, Map<String, String>> defaults() {
        Map<String, Map<String, String>> defaults = new TreeMap<>();
        for (ViolationRule rule : Rules.ALL) {
            Map<String, String> values = new TreeMap<>();
            rule.settingKeys().forEach(key -> values.computeIfAbsent(key, unused -> text(rule.defaults(), key)));
            defaults.put(rule.name().toString(), values);
        }
        return defaults;
    }

    /** A default as one writes it in the file; null if the setting has none. */
    private static @Nullable String text(RuleSettings settings, String key) {
        Budget budget = settings.maxUnavailable();
        return switch (key) {
            case "enabled" -> String.valueOf(settings.enabled() && !settings.jobDecides());
            case "severity" -> settings.severity();
            case "for" -> text(settings.hold());
            case "clearAfter" -> text(settings.clearAfter());
            case "maxUnavailable" -> budget == null ? null : budget.text();
            case "grace" -> text(settings.grace());
            case "updateGrace" -> text(settings.updateGrace());
            case "outageGrace" -> text(settings.outageGrace());
            case "shutdownGrace" -> text(settings.shutdownGrace());
            case "silence" -> text(settings.silence());
            case "objective" ->
                BigDecimal.valueOf(settings.objective()).movePointRight(2).toPlainString() + "%";
            case "readiness" -> settings.readiness().toString();
            case "minUptime" -> text(settings.minUptime());
            case "restarts" -> String.valueOf(settings.restarts());
            case "retries" -> String.valueOf(settings.retries());
            case "flaps" -> String.valueOf(settings.flaps());
            case "within" -> settings.within().isZero() ? null : text(settings.within());
            default -> throw new IllegalArgumentException("no text for the setting " + key);
        };
    }

    private static String text(@Nullable Duration duration) {
        return duration == null ? "none" : SummaryText.duration(duration.toMillis());
    }
}
