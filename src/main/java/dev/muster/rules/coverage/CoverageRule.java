package dev.muster.rules.coverage;

import dev.muster.rules.Policy;
import dev.muster.rules.RuleContext;
import dev.muster.rules.RuleSettings;
import dev.muster.rules.SummaryText;
import dev.muster.rules.Verdict;
import dev.muster.rules.ViolationLifecycle;
import dev.muster.rules.ViolationRule;
import dev.muster.state.coverage.CoverageCell;
import dev.muster.state.coverage.Placement;
import dev.muster.state.violation.Episode;
import dev.muster.state.violation.Finding;
import dev.muster.state.violation.Rule;
import dev.muster.state.violation.Subject;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The {@code coverage} rule: a system job does not serve on a node where it is expected, and has no excuse. */
public final class CoverageRule extends ViolationRule {
    public CoverageRule() {
        super(Rule.COVERAGE, RuleSettings.waiting(Duration.ofMinutes(2)));
    }

    static boolean violated(CoverageCell cell, RuleContext context) {
        return cell.problem() != null && cell.excusedUntil() <= context.now();
    }

    /** The cell's episode after this instant. */
    static @Nullable Episode judge(CoverageCell cell, Placement job, Policy policy, RuleContext context) {
        return ViolationLifecycle.ofJob(policy, Rule.COVERAGE, cell.subject(), job.meta())
                .childOf(job.parent())
                .judge(cell.episode(), Verdict.of(violated(cell, context), () -> finding(cell)), context);
    }

    private static Finding finding(CoverageCell cell) {
        Subject subject = cell.subject();
        return Finding.of("System job %s/%s is missing on %s: %s."
                        .formatted(subject.namespace(), subject.job(), SummaryText.node(subject), cell.problem()))
                .build();
    }
}
