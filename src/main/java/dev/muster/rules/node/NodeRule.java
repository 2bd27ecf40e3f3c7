package dev.muster.rules.node;

import dev.muster.rules.Policy;
import dev.muster.rules.RuleContext;
import dev.muster.rules.ViolationRule;
import dev.muster.state.cluster.Node;
import dev.muster.state.node.NodeTally;
import org.jspecify.annotations.Nullable;

/** A rule whose subject is a node or a part of one. */
interface NodeRule extends ViolationRule {
    /** Judges the node, which is null if it has no record, and gives the next time at which a verdict could change. */
    long judge(@Nullable Node node, NodeTally tally, Policy policy, RuleContext context);

    /** Emits the rows of its firing episodes again. */
    void restate(NodeTally tally, RuleContext context);
}
