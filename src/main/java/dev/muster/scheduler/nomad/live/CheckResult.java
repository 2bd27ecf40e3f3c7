package dev.muster.scheduler.nomad.live;

import dev.muster.state.cluster.Check;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What one poll says of one allocation.
 *
 * @param checks none if they are unknown
 * @param imposed as in {@link dev.muster.scheduler.nomad.CheckReport}
 * @param problem why they are unknown; null if they are not
 */
record CheckResult(
        CheckTarget target,
        List<Check> checks,
        List<String> imposed,
        @Nullable String problem) {
    static CheckResult of(CheckTarget target, List<Check> checks) {
        return of(target, checks, List.of());
    }

    /** Checks of several services can share a name. Only the worst status of each name is kept. */
    static CheckResult of(CheckTarget target, List<Check> checks, List<String> imposed) {
        Comparator<Check> byName = Comparator.comparing(Check::name).thenComparing(Check::readiness);
        Map<Check, Check> worst = new TreeMap<>(byName);
        checks.forEach(check -> worst.merge(check, check, BinaryOperator.maxBy(Comparator.comparing(Check::status))));
        return new CheckResult(target, List.copyOf(worst.values()), imposed, null);
    }

    static CheckResult unknown(CheckTarget target, String problem) {
        return new CheckResult(target, List.of(), List.of(), problem);
    }
}
