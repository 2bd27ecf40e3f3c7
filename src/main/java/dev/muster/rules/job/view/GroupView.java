package dev.muster.rules.job.view;

import dev.muster.rules.RuleSettings;
import dev.muster.rules.Rules;
import dev.muster.state.cluster.Task;
import dev.muster.state.job.Instance;
import dev.muster.state.violation.Episode;
import dev.muster.state.violation.Rule;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One group of a job at one instant of clock time. */
public interface GroupView {
    JobView job();

    String name();

    /** A rule's settings for this group, with overrides applied. */
    RuleSettings settings(Rule rule);

    /** A rule's episode on this group. Rules that come earlier in {@link Rules} have been judged at this instant. */
    @Nullable
    Episode episode(Rule rule);

    Shortfall shortfall();

    /** How many instances have crashed often enough, and lately enough, for a crash loop. */
    int looping();

    /** How many wanted instances have looped during the group's episode, and still do not serve. */
    int downAfterLoop();

    /** Its instances in a fixed order. It scans all of the job's, so it is for summaries only. */
    List<Instance> instances();

    /** An instance's few newest tasks, newest first. */
    List<Task> recentTasks(Instance instance);
}
