package dev.muster.rules.job.violation;

import static java.util.Objects.requireNonNull;

import dev.muster.rules.RuleSettings;
import dev.muster.rules.SummaryText;
import dev.muster.rules.Verdict;
import dev.muster.rules.job.view.JobView;
import dev.muster.state.cluster.Job;
import dev.muster.state.violation.Finding;
import dev.muster.state.violation.Rule;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The {@code required} rule: a job that must run is stopped, removed, scaled to 0 or has its schedule disabled. */
public final class RequiredRule extends JobRule {
    public RequiredRule() {
        super(Rule.REQUIRED, RuleSettings.paging(Duration.ofMinutes(1)).jobDecides(true));
    }

    /** A removed job is watched for as long as its removal is remembered. */
    @Override
    public boolean watches(JobView view) {
        return view.record() != null && view.required();
    }

    @Override
    public Verdict judge(JobView view) {
        String problem = problem(requireNonNull(view.record()));
        return Verdict.of(
                problem != null,
                () -> Finding.of("%s must run, but %s.".formatted(SummaryText.job(view.job()), problem))
                        .build());
    }

    /** Whether the rule's condition holds. */
    public static boolean holds(JobView view) {
        Job record = view.record();
        return record != null && view.required() && problem(record) != null;
    }

    private static @Nullable String problem(Job job) {
        if (job.deleted()) {
            return "it was removed";
        }
        if (job.stopped()) {
            return "it is stopped";
        }
        if (job.schedule() != null && !job.schedule().enabled()) {
            return "its schedule is disabled";
        }
        boolean empty = !job.groups().isEmpty() && job.groups().stream().allMatch(group -> group.count() == 0);
        return empty ? "it is scaled to 0" : null;
    }
}
