package dev.muster.rules.node;

import dev.muster.rules.Policy;
import dev.muster.rules.RuleContext;
import dev.muster.rules.RuleSettingsBuilder;
import dev.muster.rules.ViolationRule;
import dev.muster.state.cluster.Node;
import dev.muster.state.node.NodeTally;
import dev.muster.state.violation.Rule;
import org.jspecify.annotations.Nullable;

/** A rule whose subject is a node or a part of one. */
abstract class NodeRule extends ViolationRule {
    NodeRule(Rule name, RuleSettingsBuilder defaults, String... ownSettings) {
        super(name, defaults, ownSettings);
    }

    /** Judges the node, which is null if it has no record or was replaced, and gives the next time at which a verdict could change. */
    abstract long judge(@Nullable Node node, NodeTally tally, Policy policy, RuleContext context);

    /** Emits the rows of its episodes again. */
    abstract void restate(NodeTally tally, RuleContext context);
}
