package dev.muster.view.explain;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.log.read.Rows;
import dev.muster.log.row.JobSettings;
import dev.muster.log.row.RuleSettingsRow;
import dev.muster.rules.RuleOverride;
import dev.muster.rules.Rules;
import dev.muster.state.violation.Rule;
import dev.muster.state.violation.Subject;
import dev.muster.state.violation.SubjectBuilder;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Resolves a subject's settings from the rows of {@code rule-settings} and its job's own, and names their origin. */
record Layers(RuleSettingsRow defaults, RuleSettingsRow general, List<RuleSettingsRow> overrides) {

    static final String ENABLED = "enabled";
    static final String BUDGET = "maxUnavailable";

    /** Those that a job's definition can set. */
    private static final Set<String> OWN_KEYS = Set.of(BUDGET, "updateGrace", "minUptime");

    /** The settings of {@code availability} that other rules go by. */
    private static final Map<Rule, List<String>> BORROWED = Map.of(
            Rule.DEGRADED, List.of(BUDGET, "grace", "updateGrace"),
            Rule.SYSTEM_OUTAGE, List.of("grace", "updateGrace", "outageGrace"),
            Rule.COVERAGE, List.of("updateGrace"));

    /** Null unless every layer has its row. */
    static @Nullable Layers of(Rows rows) {
        RuleSettingsRow defaults = rows.settings().get(RuleSettingsRow.DEFAULT);
        RuleSettingsRow general = rows.settings().get(RuleSettingsRow.SETTINGS);
        if (defaults == null || general == null) {
            return null;
        }
        List<RuleSettingsRow> overrides = new ArrayList<>();
        for (int number = 1; number <= requireNonNullElse(general.overrides(), 0); number++) {
            RuleSettingsRow override = rows.settings().get(RuleSettingsRow.override(number));
            if (override == null || override.match() == null) {
                return null;
            }
            overrides.add(override);
        }
        return new Layers(defaults, general, overrides);
    }

    /** The numbers of the overrides that match. Only the first applies. */
    List<Integer> matching(Subject subject, JobSettings own) {
        List<Integer> metaMatches = requireNonNullElse(own.metaMatches(), List.of());
        return IntStream.rangeClosed(1, overrides.size())
                .filter(number -> RuleOverride.matches(match(number), subject)
                        && (match(number).meta() == null || metaMatches.contains(number)))
                .boxed()
                .toList();
    }

    /** Whether a job's meta can decide which override applies to this subject. */
    boolean dependsOnMeta(Subject subject) {
        return IntStream.rangeClosed(1, overrides.size())
                .anyMatch(number -> match(number).meta() != null && RuleOverride.matches(match(number), subject));
    }

    private RuleSettingsRow.Match match(int override) {
        return requireNonNull(overrides.get(override - 1).match());
    }

    boolean sets(int override, Rule rule) {
        return overrides.get(override - 1).rules().containsKey(rule.toString());
    }

    /**
     * All that a rule goes by. What it borrows has a key such as {@code availability.grace}.
     *
     * @param groups those that the subject covers. A value that differs between them has a key for each, such as {@code
     *     maxUnavailable (api)}
     */
    Map<String, Setting> resolve(Rule rule, Subject subject, Collection<String> groups, JobSettings own) {
        Map<String, Setting> settings = new LinkedHashMap<>();
        for (String key : Rules.ALL.get(Rules.rank(rule)).settingKeys()) {
            if (key.equals(BUDGET) || rule == Rule.AVAILABILITY) {
                settings.putAll(byGroup(key, rule, key, subject, groups, own));
            } else {
                settings.computeIfAbsent(key, unused -> written(rule, key, subject, own));
            }
        }
        for (String key : BORROWED.getOrDefault(rule, List.of())) {
            settings.putAll(byGroup(Rule.AVAILABILITY + "." + key, Rule.AVAILABILITY, key, subject, groups, own));
        }
        if (rule == Rule.REQUIRED && Boolean.TRUE.equals(own.required())) {
            settings.computeIfPresent(
                    ENABLED,
                    (key, set) -> set.from().equals(RuleSettingsRow.DEFAULT) ? new Setting("true", Setting.JOB) : set);
        }
        return settings;
    }

    private Map<String, Setting> byGroup(
            String name, Rule rule, String key, Subject subject, Collection<String> groups, JobSettings own) {
        if (Boolean.TRUE.equals(own.groupsOmitted()) && OWN_KEYS.contains(key)) {
            return Map.of();
        }
        Map<String, Map<String, String>> declared = requireNonNullElse(own.groups(), Map.of());
        Map<String, Setting> values = new LinkedHashMap<>();
        for (String group : groups) {
            String value = declared.getOrDefault(group, Map.of()).get(key);
            Subject ofGroup = SubjectBuilder.builder(subject).group(group).build();
            values.computeIfAbsent(
                    name + " (" + group + ")",
                    unused -> value != null ? new Setting(value, Setting.JOB) : written(rule, key, ofGroup, own));
        }
        boolean alike = values.size() == groups.size() && new HashSet<>(values.values()).size() == 1;
        return alike ? Map.of(name, values.values().iterator().next()) : values;
    }

    private @Nullable Setting written(Rule rule, String key, Subject subject, JobSettings own) {
        List<RuleSettingsRow> layers = new ArrayList<>(List.of(general, defaults));
        matching(subject, own).stream().findFirst().ifPresent(number -> layers.add(0, overrides.get(number - 1)));
        for (RuleSettingsRow layer : layers) {
            String value = layer.rules().getOrDefault(rule.toString(), Map.of()).get(key);
            if (value != null) {
                return new Setting(value, layer.layer());
            }
        }
        return null;
    }
}
