package dev.muster.state.sla;

import dev.muster.state.job.GroupState;
import java.util.Map;

/**
 * How a service's group stands, as far as its SLA figures depend on it.
 *
 * @param outage whether nothing serves
 * @param overBudget whether the condition of {@code availability} holds
 * @param starting see {@link GroupState#STARTING}
 * @param missing the instances that do not serve, by the name of their cause
 */
public record GroupSample(
        int wanted,
        boolean outage,
        boolean overBudget,
        boolean starting,
        Map<String, Integer> missing,
        double objective) {

    public boolean down() {
        return GroupState.of(starting, overBudget, outage).down();
    }
}
