package dev.muster.view.drain;

import static java.util.Objects.requireNonNull;

import dev.muster.rules.Counts;
import dev.muster.rules.coverage.Constraints;
import dev.muster.state.cluster.Constraint;
import dev.muster.state.cluster.Node;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Counts places under a constraint that limits how many tasks share a node, or a value of an attribute such as a rack. */
final class Spread {
    private final String attribute;
    private final int limit;

    /** By the attribute's value: the tasks that stay, and the places that were found for new ones. */
    private final Map<String, Integer> held = new HashMap<>();

    private final Map<String, Integer> found = new HashMap<>();
    private long taken;

    private Spread(String attribute, int limit) {
        this.attribute = attribute;
        this.limit = limit;
    }

    static List<Spread> among(List<Constraint> constraints) {
        List<Spread> spreads = new ArrayList<>();
        for (Constraint constraint : constraints) {
            String value = constraint.value();
            if (constraint.operator().equals("distinct_hosts") && !value.equalsIgnoreCase("false")) {
                spreads.add(new Spread("${node.unique.id}", 1));
            } else if (constraint.operator().equals("distinct_property") && value.matches("\\d{0,9}")) {
                spreads.add(new Spread(constraint.attribute(), value.isEmpty() ? 1 : Integer.parseInt(value)));
            }
        }
        return spreads;
    }

    /** Counts tasks that stay on a node. */
    void hold(Node node, int tasks) {
        String value = Constraints.resolve(attribute, node);
        if (value != null) {
            Counts.add(held, value, tasks);
        }
    }

    /** How many new tasks a node could take if no other took any. Nomad puts none where the attribute is missing. */
    int places(Node node) {
        String value = Constraints.resolve(attribute, node);
        return value == null ? 0 : Math.max(0, limit - Counts.of(held, value));
    }

    /** Takes as many of a node's places as the nodes before it have left under the limit. */
    void offer(Node node, long offered) {
        String value = requireNonNull(Constraints.resolve(attribute, node));
        int more = (int) Math.min(offered, places(node) - Counts.of(found, value));
        Counts.add(found, value, more);
        taken += more;
    }

    long taken() {
        return taken;
    }
}
