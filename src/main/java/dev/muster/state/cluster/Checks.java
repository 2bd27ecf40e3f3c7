package dev.muster.state.cluster;

import dev.muster.state.Labels;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a task's service checks.
 *
 * @param results the last ones, which stand while newer ones cannot be fetched
 * @param readinessCounts whether its readiness checks keep it from serving. The rules decide that, never a decoder
 */
public record Checks(Knowledge knowledge, List<Check> results, boolean readinessCounts) {
    /** How far the results can be trusted. */
    public enum Knowledge {
        CURRENT,
        /** The task has just started, and has not been polled yet. */
        AWAITED,
        /** They cannot be fetched. */
        UNKNOWN,
        /** Nobody polls them. */
        UNSEEN;

        @Override
        public String toString() {
            return Labels.kebab(this);
        }
    }

    public Checks(Knowledge knowledge, List<Check> results) {
        this(knowledge, results, false);
    }

    public Checks withReadiness(boolean counts) {
        return new Checks(knowledge, results, counts);
    }

    /** The scheduler's one-time health verdict, overridden by the check results for better or worse. */
    Health over(Health verdict) {
        if (verdict == Health.MAIN_DOWN) {
            return verdict;
        }
        Check worst = worst();
        if (worst == null && knowledge != Knowledge.AWAITED) {
            return verdict;
        }
        return switch (worst == null ? Check.Status.AWAITED : worst.status()) {
            case PASSING -> Health.HEALTHY;
            case AWAITED -> verdict == Health.UNHEALTHY ? verdict : Health.AWAITED;
            case FAILING -> Health.UNHEALTHY;
        };
    }

    /** The check that keeps the task from serving, if one does. */
    @Nullable
    Check blocking() {
        Check worst = worst();
        return worst == null || worst.status() == Check.Status.PASSING ? null : worst;
    }

    /** Whether a readiness check does not pass, whether or not that counts. */
    public boolean unready() {
        return results.stream().anyMatch(check -> check.readiness() && check.status() != Check.Status.PASSING);
    }

    private @Nullable Check worst() {
        Check worst = null;
        for (Check check : results) {
            boolean counts = !check.readiness() || (readinessCounts && check.status() != Check.Status.PASSING);
            if (counts && (worst == null || check.status().compareTo(worst.status()) > 0)) {
                worst = check;
            }
        }
        return worst;
    }
}
