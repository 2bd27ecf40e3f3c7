package dev.muster.rules;

import dev.muster.rules.coverage.CoverageRule;
import dev.muster.rules.coverage.SystemOutageRule;
import dev.muster.rules.job.violation.AvailabilityRule;
import dev.muster.rules.job.violation.BatchFailedRule;
import dev.muster.rules.job.violation.ChecksUnknownRule;
import dev.muster.rules.job.violation.CrashLoopRule;
import dev.muster.rules.job.violation.DegradedRule;
import dev.muster.rules.job.violation.PendingRule;
import dev.muster.rules.job.violation.RequiredRule;
import dev.muster.rules.job.violation.RolloutRule;
import dev.muster.rules.node.DeviceUnhealthyRule;
import dev.muster.rules.node.NodeDownRule;
import dev.muster.rules.node.NodeUnhealthyRule;
import dev.muster.rules.parent.OverdueRule;
import dev.muster.rules.source.SourceAtRiskRule;
import dev.muster.rules.source.SourceStaleRule;
import dev.muster.state.violation.Rule;
import java.util.List;
import java.util.stream.IntStream;

/** The table of violation rules. */
public final class Rules {
    /**
     * Ordered from root causes to symptoms. Views list violations in this order, and a stage evaluates its rules in it.
     */
    public static final List<ViolationRule> ALL = List.of(
            new SourceStaleRule(),
            new SourceAtRiskRule(),
            new NodeDownRule(),
            new NodeUnhealthyRule(),
            new RequiredRule(),
            new AvailabilityRule(),
            new SystemOutageRule(),
            new CrashLoopRule(),
            new BatchFailedRule(),
            new PendingRule(),
            new DeviceUnhealthyRule(),
            new CoverageRule(),
            new OverdueRule(),
            new RolloutRule(),
            new DegradedRule(),
            new ChecksUnknownRule());

    private Rules() {}

    /** The rules that one stage judges. */
    public static <R extends ViolationRule> List<R> of(Class<R> kind) {
        return ALL.stream().filter(kind::isInstance).map(kind::cast).toList();
    }

    /** The rule's place in the table. */
    public static int rank(Rule name) {
        return IntStream.range(0, ALL.size())
                .filter(i -> ALL.get(i).name() == name)
                .findFirst()
                .orElseThrow();
    }
}
