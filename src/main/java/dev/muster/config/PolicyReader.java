package dev.muster.config;

import static java.util.Objects.requireNonNull;

import dev.muster.log.row.StreamName;
import dev.muster.rules.Policy;
import dev.muster.rules.RuleOverride;
import dev.muster.rules.RuleSettings;
import dev.muster.rules.RuleSettingsBuilder;
import dev.muster.rules.Rules;
import dev.muster.rules.ViolationRule;
import dev.muster.state.cluster.Budget;
import dev.muster.state.violation.Rule;
import java.time.Duration;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads the settings of the rules. */
final class PolicyReader {
    /** The upper limit of {@code restarts} and {@code flaps}. The times of that many crashes or outages are stored. */
    private static final int MAX_RESTARTS = 1000;

    private PolicyReader() {}

    static Policy read(Section root) {
        Policy defaults = Policy.DEFAULTS;
        Map<Rule, RuleSettings> general = rules(root.get("rules"), defaults.rules(), null);
        List<RuleOverride> overrides = root.get("overrides").items().stream()
                .map(item -> override(item, general))
                .toList();
        Set<String> matched = overrides.stream()
                .flatMap(override -> override.meta().keySet().stream())
                .collect(Collectors.toSet());
        return new Policy(
                root.get("retention").positiveDuration(defaults.retention()),
                root.get("reservation").positiveDuration(defaults.reservation()),
                root.get("deviceSampleLife").positiveDuration(defaults.deviceSampleLife()),
                general,
                overrides,
                AlertNames.metaKeys(root.get("meta"), matched),
                omitted(root.get("streams")),
                defaults.journal());
    }

    /** The streams not to write. {@code sources} (freshness) and {@code rejects} (dead letters) are always written. */
    private static Set<StreamName> omitted(Section streams) {
        Set<StreamName> omitted = EnumSet.noneOf(StreamName.class);
        if (streams.present()) {
            omitted.addAll(StreamName.results());
            omitted.removeAll(Set.of(StreamName.SOURCES, StreamName.REJECTS));
            List<String> names =
                    StreamName.results().stream().map(StreamName::toString).toList();
            for (Section item : streams.items()) {
                String name = item.oneOf(names, StreamName.SOURCES.toString());
                omitted.removeIf(stream -> stream.toString().equals(name));
            }
        }
        return omitted;
    }

    private static RuleOverride override(Section override, Map<Rule, RuleSettings> general) {
        override.allow("match", "rules", "labels");
        Section match = override.get("match");
        if (!match.present()) {
            throw match.bad("is missing; write {} to match everything");
        }
        match.allow("namespace", "job", "group", "node", "meta");
        return new RuleOverride(
                pattern(match, "namespace"),
                pattern(match, "job"),
                pattern(match, "group"),
                pattern(match, "node"),
                metaPatterns(match),
                rules(override.get("rules"), general, AlertNames.labels(override.get("labels"))));
    }

    /** A key that is written without a value is refused: taken as absent, it would match everything. */
    private static @Nullable String pattern(Section match, String key) {
        return match.entries().containsKey(key) ? match.get(key).text() : null;
    }

    private static Map<String, String> metaPatterns(Section match) {
        Map<String, String> patterns = match.get("meta").texts();
        if (patterns.isEmpty() && match.entries().containsKey("meta")) {
            throw match.get("meta").bad("must name a key, as in {team: web}");
        }
        return patterns;
    }

    /**
     * Reads a {@code rules} mapping; what it leaves out comes from the base. {@code labels} is null outside an
     * override.
     */
    private static Map<Rule, RuleSettings> rules(
            Section rules, Map<Rule, RuleSettings> base, @Nullable Map<String, String> labels) {
        rules.allow(Arrays.stream(Rule.values()).map(Rule::toString).toArray(String[]::new));
        Map<Rule, RuleSettings> merged = new EnumMap<>(Rule.class);
        for (ViolationRule rule : Rules.ALL) {
            Section section = rules.get(rule.name().toString());
            RuleSettingsBuilder builder = rule(rule, section, requireNonNull(base.get(rule.name())));
            if (labels != null) {
                builder.labels(labels).inQueues(section.get("enabled").bool(false));
            }
            merged.put(rule.name(), builder.build());
        }
        return merged;
    }

    private static RuleSettingsBuilder rule(ViolationRule rule, Section section, RuleSettings base) {
        section.allow(rule.settingKeys().toArray(String[]::new));
        Section budget = section.get("maxUnavailable");
        Section within = section.get("within");
        Section hold = section.get("for");
        return RuleSettingsBuilder.builder(base)
                .enabled(section.get("enabled").bool(base.enabled()))
                .jobDecides(base.jobDecides() && !section.get("enabled").present())
                .severity(section.get("severity").text(base.severity()))
                .hold(rule.canFireAtOnce() ? hold.duration(base.hold()) : hold.positiveDuration(base.hold()))
                .clearAfter(section.get("clearAfter").duration(base.clearAfter()))
                .maxUnavailable(
                        budget.present()
                                ? Budget.parse(budget.word()).orElseThrow(() -> budget.bad("must be " + Budget.SYNTAX))
                                : base.maxUnavailable())
                .grace(section.get("grace").duration(base.grace()))
                .updateGrace(section.get("updateGrace").duration(base.updateGrace()))
                .outageGrace(section.get("outageGrace").duration(base.outageGrace()))
                .shutdownGrace(durationOrNone(section.get("shutdownGrace"), base.shutdownGrace()))
                .silence(durationOrNone(section.get("silence"), base.silence()))
                .objective(section.get("objective").percentage(base.objective()))
                .readiness(section.get("readiness").oneOf(base.readiness()))
                .minUptime(section.get("minUptime").duration(base.minUptime()))
                .flaps(section.get("flaps").between(2, MAX_RESTARTS, base.flaps()))
                .restarts(section.get("restarts").between(1, MAX_RESTARTS, base.restarts()))
                .retries(section.get("retries").between(1, MAX_RESTARTS, base.retries()))
                .within(within.present() ? within.positiveDuration(base.within()) : base.within())
                .written(written(section));
    }

    /** The values as they are written, but for the spellings that readers must recognize. */
    private static Map<String, String> written(Section rule) {
        Map<String, String> written = new TreeMap<>();
        rule.entries().forEach((key, value) -> {
            if (value.present()) {
                written.put(
                        key,
                        switch (key) {
                            case "enabled" -> String.valueOf(value.bool(true));
                            case "severity" -> value.text();
                            default -> value.word();
                        });
            }
        });
        return written;
    }

    private static @Nullable Duration durationOrNone(Section value, @Nullable Duration absent) {
        if (!value.present()) {
            return absent;
        }
        return value.word().equals("none") ? null : value.duration(Duration.ZERO);
    }
}
