package dev.muster.rules.job.violation;

import dev.muster.rules.InstanceAvailability;
import dev.muster.rules.RuleSettings;
import dev.muster.rules.SummaryText;
import dev.muster.rules.Verdict;
import dev.muster.rules.job.view.JobView;
import dev.muster.state.violation.Finding;
import dev.muster.state.violation.Rule;
import java.time.Duration;
import java.util.List;

/**
 * The {@code checks-unknown} rule: the check results of a job's running tasks cannot be fetched. Their last results
 * stand meanwhile, so {@code availability} would miss an outage that only a check shows.
 */
public final class ChecksUnknownRule extends JobRule {
    public ChecksUnknownRule() {
        super(Rule.CHECKS_UNKNOWN, RuleSettings.waiting(Duration.ofMinutes(10)));
    }

    @Override
    public boolean watches(JobView view) {
        return view.wantsTasks();
    }

    @Override
    public Verdict judge(JobView view) {
        return Verdict.of(view.unknownChecks() > 0, () -> finding(view));
    }

    private static Finding finding(JobView view) {
        List<String> nodes = SummaryText.nodes(view.newestTasks(instance -> true).stream()
                .filter(InstanceAvailability::checksUnknown)
                .toList());
        return Finding.of("The check results of %s of %s%s cannot be fetched, so a failing check would go unnoticed."
                        .formatted(
                                SummaryText.count(view.unknownChecks(), "task"),
                                SummaryText.job(view.job()),
                                SummaryText.on(nodes)))
                .nodes(SummaryText.listed(nodes))
                .build();
    }
}
