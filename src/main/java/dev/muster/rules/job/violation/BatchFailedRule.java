package dev.muster.rules.job.violation;

import dev.muster.rules.RuleSettings;
import dev.muster.rules.SummaryText;
import dev.muster.rules.Verdict;
import dev.muster.rules.job.view.JobView;
import dev.muster.state.cluster.JobType;
import dev.muster.state.cluster.Outcome;
import dev.muster.state.cluster.Task;
import dev.muster.state.cluster.TaskState;
import dev.muster.state.violation.Finding;
import dev.muster.state.violation.Rule;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The {@code batch-failed} rule on a job without a parent. The parent stage judges it on the parents of the others. */
public final class BatchFailedRule extends JobRule {
    public BatchFailedRule() {
        super(Rule.BATCH_FAILED, RuleSettings.waiting(Duration.ofSeconds(10)));
    }

    @Override
    public boolean watches(JobView view) {
        return view.wantsTasks()
                && view.job().type() == JobType.BATCH
                && view.job().parent() == null;
    }

    @Override
    public Verdict judge(JobView view) {
        return Verdict.of(view.outcome() == Outcome.FAILED, () -> finding(view));
    }

    private static Finding finding(JobView view) {
        return Finding.of("Batch job " + SummaryText.job(view.job()) + " failed" + howItFailed(view) + ".")
                .nodes(SummaryText.listed(SummaryText.nodes(unfinished(view.newestTasks(instance -> true)))))
                .build();
    }

    /** What follows "failed" in a summary, which may be nothing. It costs in proportion to the job's size. */
    public static String howItFailed(JobView view) {
        List<Task> all = view.newestTasks(instance -> true);
        Map<String, List<Task>> byResult = unfinished(all).stream()
                .collect(Collectors.groupingBy(BatchFailedRule::result, TreeMap::new, Collectors.toList()));
        StringJoiner detail = new StringJoiner("; ", ": ", "").setEmptyValue("");
        byResult.forEach((result, tasks) -> detail.add("%d of %s %s%s%s"
                .formatted(
                        tasks.size(),
                        SummaryText.count(all.size(), "instance"),
                        result,
                        SummaryText.on(SummaryText.nodes(tasks)),
                        SummaryText.why(tasks, view.now()))));
        return detail
                + SummaryText.placementFailure(view.job(), view.groupNames())
                + SummaryText.seeTask(unfinished(all), view.now());
    }

    private static List<Task> unfinished(List<Task> tasks) {
        return tasks.stream()
                .filter(task -> task.state() != TaskState.SUCCEEDED)
                .toList();
    }

    private static String result(Task task) {
        if (!task.stoppedOnPurpose()) {
            if (task.state() == TaskState.LOST) {
                return "got lost";
            }
            return task.state().ended() ? "failed" : "did not finish";
        }
        return task.reason() == null ? "got killed" : "got killed for " + task.reason();
    }
}
