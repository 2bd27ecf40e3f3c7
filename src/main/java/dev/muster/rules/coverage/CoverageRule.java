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
import dev.muster.state.violation.Excuse;
import dev.muster.state.violation.Finding;
import dev.muster.state.violation.Rule;
import dev.muster.state.violation.Subject;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The {@code coverage} rule: a system job does not serve on a node where it is expected, and has no excuse. */
public final class CoverageRule extends ViolationRule {
    public CoverageRule() {
        super(Rule.COVERAGE, RuleSettings.waiting(Duration.ofMinutes(2)));
    }

    private static boolean violated(CoverageCell cell, RuleContext context) {
        return cell.problem() != null && cell.excusedUntil() <= context.now();
    }

    /** Whether a cell has changed in a way that its episode or the episode's finding must follow. */
    static boolean affects(@Nullable CoverageCell before, CoverageCell after) {
        if (before == null || before.episode() == null || after.episode() == null) {
            return after.problem() != null;
        }
        return !Objects.equals(before.problem(), after.problem())
                || !Objects.equals(before.task(), after.task())
                || before.excusedUntil() != after.excusedUntil()
                || !before.subject().equals(after.subject());
    }

    /** The cell's episode after this instant. */
    static @Nullable Episode judge(CoverageCell cell, Placement job, Policy policy, RuleContext context) {
        Verdict verdict = Verdict.of(violated(cell, context), () -> finding(cell))
                .excusedBy(cell.problem() == null ? null : new Excuse(Excuse.Kind.UPDATE, cell.excusedUntil()));
        return ViolationLifecycle.ofJob(policy, Rule.COVERAGE, cell.subject(), job.meta())
                .childOf(job.parent())
                .judge(cell.episode(), verdict, context);
    }

    private static Finding finding(CoverageCell cell) {
        Subject subject = cell.subject();
        return Finding.of("System job %s/%s is missing on %s: %s."
                        .formatted(
                                subject.namespace(),
                                subject.job(),
                                SummaryText.node(subject),
                                cell.problem() + SummaryText.seeTask(cell.task())))
                .build();
    }
}
