package dev.muster.rules.job;

import dev.muster.rules.RuleContext;
import dev.muster.rules.Rules;
import dev.muster.rules.Verdict;
import dev.muster.rules.ViolationLifecycle;
import dev.muster.rules.job.view.GroupView;
import dev.muster.rules.job.view.Shortfall;
import dev.muster.rules.job.violation.GroupRule;
import dev.muster.rules.job.violation.JobRule;
import dev.muster.state.cluster.JobType;
import dev.muster.state.job.GroupTally;
import dev.muster.state.job.JobTally;
import dev.muster.state.violation.Episode;
import dev.muster.state.violation.Rule;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Evaluates the rules on a job and its groups at one instant, and updates their episodes. */
final class Judgement {
    private static final List<GroupRule> GROUP_RULES = Rules.of(GroupRule.class);
    private static final List<JobRule> JOB_RULES = Rules.of(JobRule.class);

    private final JobState jobState;
    private final JobTally tally;
    private final RuleContext context;
    private long due = RuleContext.NEVER;

    private Judgement(JobState jobState) {
        this.jobState = jobState;
        this.tally = jobState.tally;
        this.context = jobState.context;
    }

    /** Judges all rules, and gives the next time at which a verdict or an episode could change without an event. */
    static long of(JobState jobState) {
        Judgement judgement = new Judgement(jobState);
        judgement.judgeGroups();
        judgement.judgeJob();
        return judgement.due;
    }

    private void judgeGroups() {
        List<String> watched = jobState.wantsTasks() ? jobState.groupNames() : List.of();
        for (String name : watched) {
            judgeGroup(name, jobState.group(name));
        }
        if (tally.groups.size() > watched.size()) {
            Map<String, GroupTally> unwatched = new TreeMap<>(tally.groups);
            watched.forEach(unwatched::remove);
            unwatched.forEach(this::endGroup);
        }
    }

    private void judgeGroup(String name, GroupTally group) {
        JobType type = jobState.job().type();
        Shortfall shortfall = Shortfalls.follow(jobState, name, JobStatistics.desired(jobState, name));
        GroupView view = new GroupView(
                jobState,
                name,
                Collections.unmodifiableMap(group.episodes),
                shortfall,
                group.looping,
                group.downAfterLoop);
        SlaSamples.sample(jobState, name, shortfall);
        boolean wasFiring = ViolationLifecycle.firing(group.episodes.get(Rule.AVAILABILITY));
        for (GroupRule rule : GROUP_RULES) {
            if (rule.watches(type)) {
                apply(rule.judge(view), rule.name(), name, group.episodes);
            } else {
                end(rule.name(), group.episodes);
            }
        }
        if (!wasFiring && ViolationLifecycle.firing(group.episodes.get(Rule.AVAILABILITY))) {
            SlaSamples.countIncident(jobState, name);
        }
    }

    /** The group is no longer wanted. Its tally stays for as long as it has instances. */
    private void endGroup(String name, GroupTally group) {
        SlaSamples.sample(jobState, name, Shortfalls.follow(jobState, name, 0));
        GROUP_RULES.forEach(rule -> end(rule.name(), group.episodes));
        if (group.instances == 0 && !InstanceMarks.any(group)) {
            tally.groups.remove(name);
        }
    }

    private void judgeJob() {
        new JobRecords(jobState).noteRequired();
        Rollouts.follow(jobState);
        for (JobRule rule : JOB_RULES) {
            if (rule.watches(jobState)) {
                apply(rule.judge(jobState), rule.name(), null, tally.episodes);
            } else {
                end(rule.name(), tally.episodes);
            }
        }
    }

    private void apply(Verdict verdict, Rule rule, @Nullable String group, Map<Rule, Episode> episodes) {
        // Fast path: with a false verdict and no episode, skip the lookup of the rule's settings.
        long next = verdict.holds() || episodes.containsKey(rule)
                ? jobState.lifecycle(rule, group).judgeIn(episodes, verdict, context)
                : verdict.nextChange();
        due = Math.min(due, next);
    }

    private void end(Rule rule, Map<Rule, Episode> episodes) {
        ViolationLifecycle.end(episodes.remove(rule), context);
    }

    /** Emits the rows of the job's firing episodes again. */
    static void restate(JobState jobState) {
        for (GroupTally group : jobState.tally.groups.values()) {
            group.episodes.values().forEach(episode -> ViolationLifecycle.restate(episode, jobState.context));
        }
        jobState.tally.episodes.values().forEach(episode -> ViolationLifecycle.restate(episode, jobState.context));
    }
}
