package dev.muster.state.sla;

import dev.muster.state.job.GroupState;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a service's group stands, as far as its SLA figures depend on it.
 *
 * @param outage whether nothing serves
 * @param overBudget whether the condition of {@code availability} holds
 * @param starting see {@link GroupState#STARTING}
 * @param missing the instances that do not serve, by the name of their cause
 * @param labels with {@code severity} and {@code cause}, those of its {@code availability} alert, which a silence may
 *     match. A sample that 0.2.0 stored has none, and only a group that is down has a cause
 */
public record GroupSample(
        int wanted,
        boolean outage,
        boolean overBudget,
        boolean starting,
        Map<String, Integer> missing,
        double objective,
        Map<String, String> labels,
        @Nullable String severity,
        @Nullable String cause) {

    public boolean down() {
        return GroupState.of(starting, overBudget, outage).down();
    }
}
