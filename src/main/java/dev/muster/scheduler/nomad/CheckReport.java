package dev.muster.scheduler.nomad;

import dev.muster.state.cluster.Check;
import dev.muster.state.cluster.Checks;
import dev.muster.state.cluster.Health;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * All that the live source knows of the checks of one allocation that is up.
 *
 * @param results as the provider gave them, where {@code AWAITED} means that a check has not run yet. While the
 *     knowledge is not current there are none
 * @param imposed the names of the results that Consul adds only while they fail, and that so were never seen to pass
 * @param passed whether the checks are taken to have passed since the allocation last started: its start was not seen,
 *     or a deployment has seen them pass
 */
public record CheckReport(
        String allocation, Checks.Knowledge knowledge, List<Check> results, List<String> imposed, boolean passed) {

    public static CheckReport starting(String allocation) {
        return new CheckReport(allocation, Checks.Knowledge.AWAITED, List.of(), List.of(), false);
    }

    public static CheckReport unknown(String allocation) {
        return new CheckReport(allocation, Checks.Knowledge.UNKNOWN, List.of(), List.of(), true);
    }

    /** A deployment has just seen all but the readiness checks pass, which a poll can miss. */
    public CheckReport passedInDeployment() {
        if (knowledge != Checks.Knowledge.CURRENT) {
            return unknown(allocation);
        }
        List<Check> passing = results.stream()
                .map(check -> check.readiness() || imposed.contains(check.name())
                        ? check
                        : new Check(check.name(), false, Check.Status.PASSING))
                .toList();
        return new CheckReport(allocation, knowledge, passing, imposed, true);
    }

    /** Merges this report into the task's previous checks. Null if the task has no checks. */
    @Nullable
    Checks after(@Nullable Checks before, Health verdict) {
        List<Check> last = before == null ? List.of() : before.results();
        if (knowledge != Checks.Knowledge.CURRENT) {
            return new Checks(knowledge, knowledge == Checks.Knowledge.AWAITED ? List.of() : last);
        }
        if (results.isEmpty()) {
            return null;
        }
        // Do not assume an earlier pass while the deployment's health verdict is pending.
        boolean assumePassed = passed && last.isEmpty() && verdict != Health.AWAITED;
        boolean allRun = true;
        List<Check> next = new ArrayList<>(results.size());
        for (Check result : results) {
            Check earlier = last.stream()
                    .filter(check -> check.name().equals(result.name()) && check.readiness() == result.readiness())
                    .findFirst()
                    .orElse(null);
            boolean hasPassed = earlier == null ? assumePassed : earlier.status() != Check.Status.AWAITED;
            if (result.status() == Check.Status.AWAITED && hasPassed) {
                // A restarted Nomad client resets its checks to pending, so keep the earlier result and mark it
                // unknown.
                allRun = false;
                Optional.ofNullable(earlier).ifPresent(next::add);
            } else if (result.status() == Check.Status.FAILING && !hasPassed && !imposed.contains(result.name())) {
                next.add(new Check(result.name(), result.readiness(), Check.Status.AWAITED));
            } else {
                next.add(result);
            }
        }
        return new Checks(allRun ? Checks.Knowledge.CURRENT : Checks.Knowledge.UNKNOWN, next);
    }
}
