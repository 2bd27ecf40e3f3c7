package dev.muster.state.violation;

import dev.muster.state.Labels;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Collectors;

/** The names under which the violation rules are stored and written. */
public enum Rule {
    AVAILABILITY,
    COVERAGE,
    CRASH_LOOP,
    PENDING,
    BATCH_FAILED,
    NODE_DOWN,
    DEVICE_UNHEALTHY,
    SOURCE_STALE,
    DEGRADED,
    ROLLOUT,
    OVERDUE,
    REQUIRED,
    SYSTEM_OUTAGE,
    CHECKS_UNKNOWN,
    NODE_UNHEALTHY,
    SOURCE_AT_RISK;

    /** Spells {@code CRASH_LOOP} as {@code MusterCrashLoop}. */
    public String alertName() {
        return Arrays.stream(name().split("_"))
                .map(word -> word.charAt(0) + word.substring(1).toLowerCase(Locale.ROOT))
                .collect(Collectors.joining("", "Muster", ""));
    }

    @Override
    public String toString() {
        return Labels.kebab(this);
    }
}
