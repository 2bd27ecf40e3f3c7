package dev.muster.rules.job;

import dev.muster.rules.RuleContext;
import dev.muster.rules.Rules;
import dev.muster.rules.ViolationLifecycle;
import dev.muster.state.cluster.Job;
import dev.muster.state.cluster.JobType;
import dev.muster.state.job.GroupTally;
import dev.muster.state.job.JobTally;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Judges the rules whose subject is a job or one of its groups. */
final class JobRules {
    private static final List<GroupRule> GROUP_RULES = Rules.of(GroupRule.class);
    private static final List<JobRule> JOB_RULES = Rules.of(JobRule.class);

    private final JobState jobState;
    private final JobTally tally;
    private final Job job;
    private final RuleContext context;

    JobRules(JobState jobState) {
        this.jobState = jobState;
        this.tally = jobState.tally;
        this.job = jobState.job();
        this.context = jobState.context;
    }

    /** Judges all of them, and gives the next time at which one could change by itself. */
    long judge() {
        boolean watched = jobState.wantsTasks();
        List<String> groups = watched ? jobState.groupNames() : List.of();

        long due = RuleContext.NEVER;
        for (String name : groups) {
            due = Math.min(due, judgeGroup(name, jobState.group(name), true));
        }
        if (tally.groups.size() > groups.size()) {
            Map<String, GroupTally> unwatched = new TreeMap<>(tally.groups);
            groups.forEach(unwatched::remove);
            unwatched.forEach((name, group) -> judgeGroup(name, group, false));
        }
        for (JobRule rule : JOB_RULES) {
            if (rule.watches(jobState)) {
                due = Math.min(due, rule.judge(jobState));
            } else {
                ViolationLifecycle.end(tally.episodes.remove(rule.name()), context);
            }
        }
        return due;
    }

    private long judgeGroup(String name, GroupTally group, boolean watched) {
        int desired = watched ? JobStatistics.desired(jobState, name) : 0;
        boolean isShort = group.serving < desired;
        boolean complete = !isShort && desired + group.paused > 0;
        if (complete || (!group.isShort && group.shortSince > 0)) {
            group.shortSince = context.now();
        }
        group.isShort = isShort;
        group.desired = desired;

        if (!isShort || job.type() != JobType.SERVICE) {
            group.vacancies.clear();
        }
        if (!watched || job.type() != JobType.SERVICE) {
            SlaSamples.unwanted(jobState, name);
        }

        long due = RuleContext.NEVER;
        for (GroupRule rule : GROUP_RULES) {
            if (watched && rule.watches(job.type())) {
                due = Math.min(due, rule.judge(jobState, name));
            } else {
                ViolationLifecycle.end(group.episodes.remove(rule.name()), context);
            }
        }
        if (!watched && group.instances == 0 && !InstanceMarks.any(group)) {
            tally.groups.remove(name);
        }
        return due;
    }

    void restate() {
        for (GroupTally group : tally.groups.values()) {
            group.episodes.values().forEach(episode -> ViolationLifecycle.restate(episode, context));
        }
        tally.episodes.values().forEach(episode -> ViolationLifecycle.restate(episode, context));
    }
}
