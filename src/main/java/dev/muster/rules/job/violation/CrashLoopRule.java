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
 */
public final class CrashLoopRule extends GroupRule {
    public CrashLoopRule() {
        super(
                Rule.CRASH_LOOP,
                RuleSettings.waiting(Duration.ZERO).restarts(3).within(Duration.ofMinutes(10)),
                "restarts",
                "within");
    }

    @Override
    public boolean watches(JobType type) {
        return !type.runsToCompletion();
    }

    @Override
    public Verdict judge(GroupView group) {
        boolean stillDown = group.downAfterLoop() > 0
                && ViolationLifecycle.firing(group.episodes().get(name()));
        return Verdict.of(group.looping() > 0 || stillDown, () -> finding(group));
    }

    private Finding finding(GroupView group) {
        RuleSettings settings = group.job().settings(name(), group.name());
        List<Instance> looping = group.job().instances(group.name()).stream()
                .filter(instance -> instance.contribution().looping())
                .toList();
        List<Task> tasks = looping.stream()
                .map(instance -> Causes.culprit(group.job().recentTasks(instance), Reason.FAILURE))
                .toList();
        List<String> nodes = SummaryText.nodes(tasks);
        String who = looping.size() == 1 && looping.get(0).number() != null
                ? "instance " + looping.get(0).number()
                : SummaryText.count(looping.size(), "instance");
        String summary = "%s is crash-looping: %s crashed %s within %s%s%s."
                .formatted(
                        SummaryText.group(group.job().job(), group.name()),
                        who,
                        SummaryText.count(settings.restarts(), "time"),
                        SummaryText.duration(settings.within().toMillis()),
                        SummaryText.on(nodes),
                        SummaryText.why(tasks, group.job().now()));
        return Finding.of(summary).nodes(SummaryText.listed(nodes)).build();
    }
}
