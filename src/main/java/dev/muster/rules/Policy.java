package dev.muster.rules;

import static java.util.Objects.requireNonNull;

import dev.muster.log.row.StreamName;
import dev.muster.state.violation.Rule;
import dev.muster.state.violation.Subject;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.io.Serializable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All the settings that rules depend on.
 *
 * @param deviceSampleLife how long a device sample counts as recent
 * @param rules the settings of every rule, for subjects that no override matches
 * @param omitted the streams that the setting {@code streams} leaves out
 */
@RecordBuilder
public record Policy(
        Duration retention,
        Duration reservation,
        Duration deviceSampleLife,
        Map<Rule, RuleSettings> rules,
        List<RuleOverride> overrides,
        MetaKeys metaKeys,
        Set<StreamName> omitted,
        boolean journal)
        implements Serializable {

    public static final Policy DEFAULTS = new Policy(
            Duration.ofHours(24),
            Duration.ofMinutes(10),
            Duration.ofMinutes(10),
            Rules.ALL.stream().collect(Collectors.toUnmodifiableMap(ViolationRule::name, ViolationRule::defaults)),
            List.of(),
            MetaKeys.NONE,
            Set.of(),
            false);

    /** The names of the omitted streams and of these others, sorted; null if there are none. */
    public @Nullable List<String> omittedNames(List<String> others) {
        List<String> names = Stream.concat(omitted.stream().map(StreamName::toString), others.stream())
                .distinct()
                .sorted()
                .toList();
        return names.isEmpty() ? null : names;
    }

    public boolean writes(StreamName streamName) {
        return streamName == StreamName.JOURNAL ? journal : !omitted.contains(streamName);
    }

    /** The settings of the first override that matches, or else the general ones. */
    public RuleSettings settings(Rule rule, Subject subject, Map<String, String> meta) {
        for (RuleOverride override : overrides) {
            if (override.matches(subject, meta)) {
                return requireNonNull(override.rules().get(rule));
            }
        }
        return requireNonNull(rules.get(rule));
    }

    /** The numbers of the overrides that ask for meta, and whose patterns this meta fits; null if there are none. */
    public @Nullable List<Integer> metaMatches(Map<String, String> meta) {
        if (meta.isEmpty()) {
            return null;
        }
        List<Integer> numbers = IntStream.rangeClosed(1, overrides.size())
                .filter(number -> overrides.get(number - 1).asksFor(meta))
                .boxed()
                .toList();
        return numbers.isEmpty() ? null : numbers;
    }

    /** A warning for each override that can never apply, because an earlier one matches all that it does. */
    public List<String> hiddenOverrides() {
        List<String> warnings = new ArrayList<>();
        for (int i = 0; i < overrides.size(); i++) {
            RuleOverride later = overrides.get(i);
            int number = i + 1;
            IntStream.range(0, i)
                    .filter(earlier -> overrides.get(earlier).hides(later))
                    .findFirst()
                    .ifPresent(earlier -> warnings.add(
                            "override %d never applies: override %d hides it, since it matches all the same subjects and only the first match counts. Put the narrower one first, or merge the two."
                                    .formatted(number, earlier + 1)));
        }
        return warnings;
    }
}
