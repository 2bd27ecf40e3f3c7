package dev.muster.rules.job.view;

import dev.muster.rules.Policy;
import dev.muster.rules.RuleSettings;
import dev.muster.state.cluster.Job;
import dev.muster.state.cluster.Outcome;
import dev.muster.state.cluster.Rollout;
import dev.muster.state.cluster.Task;
import dev.muster.state.job.Instance;
import dev.muster.state.violation.Episode;
import dev.muster.state.violation.Rule;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One job at one instant of clock time. A view is valid only during the call that it is passed to. */
public interface JobView {
    /** Its definition. Without a record, or after a deletion, that is a service with no declared groups. */
    Job job();

    /** The newest job record, which may be a deletion. */
    @Nullable
    Job record();

    long now();

    Policy policy();

    /** A rule's settings for a group, or with null for the job as a whole, with overrides applied. */
    RuleSettings settings(Rule rule, @Nullable String group);

    /** A rule's episode on the job as a whole. */
    @Nullable
    Episode episode(Rule rule);

    /** Whether it is meant to run tasks of its own. */
    boolean wantsTasks();

    /** Whether it had to run when it was last reported. */
    boolean required();

    /** Whether batch work is over. Where no job record says so, it is when its last task is. */
    boolean dead();

    /** How batch work ended; null while it goes on, and for a job that only launches others. */
    @Nullable
    Outcome outcome();

    /** How its updates have gone, as of the last judgement. */
    Rollout rollout();

    /** The groups that have figures and rules. Tasks of a group that the job has dropped belong to none. */
    List<String> groupNames();

    JobFigures figures();

    /** How many of its running tasks have check results that cannot be fetched. */
    int unknownChecks();

    /** The newest task of each instance that passes the filter. It scans all instances, so it is for summaries only. */
    List<Task> newestTasks(Predicate<Instance> filter);

    /** A group's instances in a fixed order. It scans all of the job's, so it is for summaries only. */
    List<Instance> instances(String group);

    /** An instance's few newest tasks, newest first. */
    List<Task> recentTasks(Instance instance);
}
