package dev.muster.connector.alertmanager;

import dev.muster.config.AlertSettings;
import dev.muster.config.Settings;
import dev.muster.state.violation.Finding;
import dev.muster.state.violation.Rule;
import dev.muster.state.violation.Subject;
import dev.muster.state.violation.SubjectBuilder;
import dev.muster.state.violation.Violation;
import dev.muster.state.violation.ViolationBuilder;
import java.util.List;
import java.util.Map;

/** Violations and settings for the tests of this package. */
final class Episodes {
    private Episodes() {}

    static Violation firing(Rule rule, Subject subject, long since) {
        return new Violation(
                rule,
                subject,
                "warning",
                Map.of(),
                Finding.of("since " + since).build(),
                since,
                since + 10,
                null,
                null,
                Map.of(),
                null,
                null);
    }

    static Violation firing(String job, long since) {
        return firing(Rule.AVAILABILITY, group(job), since);
    }

    static Subject group(String job) {
        return SubjectBuilder.builder().namespace("shop").job(job).group("main").build();
    }

    static Violation resolved(Violation firing) {
        return ViolationBuilder.builder(firing)
                .until(firing.since() + 20)
                .resolvedAt(firing.since() + 30)
                .build();
    }

    /** The violation as an alert with ten minutes to live. */
    static Alert alert(Violation violation) {
        long now = System.currentTimeMillis();
        return Alert.of(violation, "prod", now, now + 600_000);
    }

    static AlertSettings settings(String... urls) {
        return Settings.read(null, Map.of("alertmanager", List.of(urls))).alerts();
    }
}
