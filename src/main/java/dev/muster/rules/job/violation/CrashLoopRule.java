package dev.muster.rules.job.violation;

import dev.muster.rules.Causes;
import dev.muster.rules.RuleSettings;
import dev.muster.rules.SummaryText;
import dev.muster.rules.Verdict;
import dev.muster.rules.ViolationLifecycle;
import dev.muster.rules.job.view.GroupView;
import dev.muster.state.cluster.JobType;
import dev.muster.state.cluster.Reason;
import dev.muster.state.cluster.Task;
import dev.muster.state.job.Instance;
import dev.muster.state.violation.Finding;
import dev.muster.state.violation.Rule;
import java.time.Duration;
import java.util.List;

/**
 * The {@code crash-loop} rule: one instance of a group has crashed {@code restarts} times {@code within} a period.
 *
 * <p>A firing episode also stays open while such an instance is down, since the scheduler's back-off spaces the crashes
 * beyond the period. An instance stops counting once a new task of a newer version serves.
 *
 * <p>Batch work is meant to be retried, and may run for hours between crashes. For it the rule counts {@code retries}
 * crashes in any period, until the instance succeeds or the job has an outcome. The default is one more than Nomad's
 * own defaults allow.
 */
public final class CrashLoopRule extends GroupRule {
    public CrashLoopRule() {
        super(
                Rule.CRASH_LOOP,
                RuleSettings.waiting(Duration.ZERO)
                        .restarts(3)
                        .within(Duration.ofMinutes(10))
                        .retries(9),
                "restarts",
                "within",
                "retries");
    }

    @Override
    public boolean watches(JobType type) {
        return true;
    }

    @Override
    public Verdict judge(GroupView group) {
        if (group.job().job().type().runsToCompletion()) {
            return Verdict.of(group.looping() > 0 && group.job().outcome() == null, () -> finding(group));
        }
        boolean stillDown = group.downAfterLoop() > 0
                && ViolationLifecycle.firing(group.episodes().get(name()));
        return Verdict.of(group.looping() > 0 || stillDown, () -> finding(group));
    }

    private Finding finding(GroupView group) {
        RuleSettings settings = group.job().settings(name(), group.name());
        // Once the back-off has spaced the crashes beyond the period, only the instances that stay down are left.
        boolean crashing = group.looping() > 0;
        List<Instance> looping = group.job().instances(group.name()).stream()
                .filter(instance -> crashing
                        ? instance.contribution().looping()
                        : instance.contribution().downAfterLoop())
                .toList();
        List<Task> tasks = looping.stream()
                .map(group.job()::recentTasks)
                .filter(recent -> !recent.isEmpty())
                .map(recent -> Causes.culprit(recent, Reason.FAILURE))
                .toList();
        List<String> nodes = SummaryText.nodes(tasks);
        String who = looping.size() == 1 && looping.get(0).number() != null
                ? "instance " + looping.get(0).number()
                : SummaryText.count(looping.size(), "instance");
        String howOften = group.job().job().type().runsToCompletion()
                ? SummaryText.count(settings.retries(), "time") + " without succeeding"
                : SummaryText.count(settings.restarts(), "time") + " within "
                        + SummaryText.duration(settings.within().toMillis());
        String summary = "%s is crash-looping: %s crashed %s%s%s%s."
                .formatted(
                        SummaryText.group(group.job().job(), group.name()),
                        who,
                        crashing ? howOften : howOften + (looping.size() == 1 ? " and is" : " and are") + " still down",
                        SummaryText.on(nodes),
                        SummaryText.why(tasks, group.job().now()),
                        SummaryText.seeTask(tasks, group.job().now()));
        return Finding.of(summary).nodes(SummaryText.listed(nodes)).build();
    }
}
