package dev.muster.rules.job;

import dev.muster.rules.RuleSettings;
import dev.muster.rules.SummaryText;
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
public final class BatchFailedRule implements JobRule {
    @Override
    public Rule name() {
        return Rule.BATCH_FAILED;
    }

    @Override
    public RuleSettings defaults() {
        return RuleSettings.waiting(Duration.ofSeconds(10)).build();
    }

    @Override
    public boolean watches(JobState jobState) {
        return jobState.wantsTasks()
                && jobState.job().type() == JobType.BATCH
                && jobState.job().parent() == null;
    }

    @Override
    public long judge(JobState jobState) {
        return jobState.judge(name(), JobStatistics.outcome(jobState) == Outcome.FAILED, () -> finding(jobState));
    }

    private static Finding finding(JobState jobState) {
        return Finding.of("Batch job " + SummaryText.job(jobState.job()) + " failed" + howItFailed(jobState) + ".")
                .nodes(SummaryText.listed(SummaryText.nodes(unfinished(jobState.newestTasks(instance -> true)))))
                .build();
    }

    /** What follows "failed" in a summary, which may be nothing. It costs in proportion to the job's size. */
    static String howItFailed(JobState jobState) {
        List<Task> all = jobState.newestTasks(instance -> true);
        Map<String, List<Task>> byFate = unfinished(all).stream()
                .collect(Collectors.groupingBy(BatchFailedRule::fate, TreeMap::new, Collectors.toList()));
        StringJoiner detail = new StringJoiner("; ", ": ", "").setEmptyValue("");
        byFate.forEach((fate, tasks) -> detail.add("%d of %s %s%s%s"
                .formatted(
                        tasks.size(),
                        SummaryText.count(all.size(), "instance"),
                        fate,
                        SummaryText.on(SummaryText.nodes(tasks)),
                        SummaryText.why(tasks, jobState.now()))));
        return detail + SummaryText.placementFailure(jobState.job(), jobState.groupNames());
    }

    private static List<Task> unfinished(List<Task> tasks) {
        return tasks.stream()
                .filter(task -> task.state() != TaskState.SUCCEEDED)
                .toList();
    }

    private static String fate(Task task) {
        if (!task.stoppedOnPurpose()) {
            return task.state().ended() ? "failed or got lost" : "did not finish";
        }
        return task.reason() == null ? "got killed" : "got killed for " + task.reason();
    }
}
