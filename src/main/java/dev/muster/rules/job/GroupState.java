package dev.muster.rules.job;

import dev.muster.rules.RuleSettings;
import dev.muster.rules.job.view.GroupView;
import dev.muster.rules.job.view.Shortfall;
import dev.muster.state.cluster.Task;
import dev.muster.state.job.GroupTally;
import dev.muster.state.job.Instance;
import dev.muster.state.violation.Episode;
import dev.muster.state.violation.Rule;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One group of a job, opened for one judgement. */
record GroupState(JobState job, String name, GroupTally tally, Shortfall shortfall) implements GroupView {
    @Override
    public RuleSettings settings(Rule rule) {
        return job.settings(rule, name);
    }

    @Override
    public @Nullable Episode episode(Rule rule) {
        return tally.episodes.get(rule);
    }

    @Override
    public int looping() {
        return tally.looping;
    }

    @Override
    public int downAfterLoop() {
        return tally.downAfterLoop;
    }

    @Override
    public List<Instance> instances() {
        return job.instances(name);
    }

    @Override
    public List<Task> recentTasks(Instance instance) {
        return job.recent(instance);
    }
}
