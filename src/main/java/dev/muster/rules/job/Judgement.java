package dev.muster.rules.job;

import dev.muster.rules.RuleContext;
import dev.muster.rules.Rules;
import dev.muster.rules.Verdict;
import dev.muster.rules.ViolationLifecycle;
import dev.muster.rules.job.view.GroupView;
import dev.muster.rules.job.view.Shortfall;
import dev.muster.rules.job.violation.GroupRule;
import dev.muster.rules.job.violation.JobRule;
import dev.muster.rules.job.violation.RequiredRule;
import dev.muster.state.cluster.JobType;
import dev.muster.state.job.GroupState;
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
    private final boolean rowWritten;
    private long due = RuleContext.NEVER;

    private Judgement(JobState jobState, boolean rowWritten) {
        this.rowWritten = rowWritten;
        this.jobState = jobState;
        this.tally = jobState.tally;
        this.context = jobState.context;
    }

    /**
     * Judges all rules, and gives the next time at which a verdict or an episode could change without an event.
     *
     * @param rowWritten whether the job's row already shows this instant's updates, unjudged
     */
    static long of(JobState jobState, boolean rowWritten) {
        Judgement judgement = new Judgement(jobState, rowWritten);
        new JobRecords(jobState).noteRequired();
        judgement.judgeGroups();
        judgement.judgeJob();
        return judgement.due;
    }

    private void judgeGroups() {
        List<String> watched = jobState.wantsTasks() ? jobState.groupNames() : List.of();
        for (String name : watched) {
            judgeGroup(name, jobState.group(name));
        }
        if (watched.isEmpty() && RequiredRule.holds(jobState)) {
            // A required job that is first seen stopped has no tallies yet, and its downtime is measured in them.
            jobState.groupNames().forEach(jobState::group);
        }
        if (tally.groups.size() > watched.size()) {
            Map<String, GroupTally> unwatched = new TreeMap<>(tally.groups);
            watched.forEach(unwatched::remove);
            unwatched.forEach(this::endGroup);
        }
    }

    private void judgeGroup(String name, GroupTally group) {
        JobType type = jobState.job().type();
        Shortfall shortfall = measure(name, group, JobStatistics.desired(jobState, name));
        due = Math.min(due, ReadinessChecks.learn(jobState, name));
        GroupView view = new GroupView(
                jobState,
                name,
                Collections.unmodifiableMap(group.episodes),
                shortfall,
                group.looping,
                group.downAfterLoop);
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

    /** Ends the episodes of a group that is no longer wanted. Its tally stays while it has instances or is down. */
    private void endGroup(String name, GroupTally group) {
        measure(name, group, 0);
        GROUP_RULES.forEach(rule -> end(rule.name(), group.episodes));
        if (group.instances + group.looping + group.downAfterLoop == 0
                && !InstanceMarks.any(group)
                && group.state == null) {
            tally.groups.remove(name);
        }
    }

    /** Decides whether a group is up or down, and tells its row and the {@code sla} stage. */
    private Shortfall measure(String name, GroupTally group, int desired) {
        // Without a new judgement, the row would be rendered with this.
        GroupState unjudged = group.serving < desired ? JobStatistics.state(jobState, name, desired) : group.state;
        Shortfall shortfall = Shortfalls.follow(jobState, name, desired);
        GroupState state = JobStatistics.state(jobState, name, desired);
        if (state != unjudged || state != group.state) {
            jobState.dirtyRows.markStats();
        }
        boolean turns =
                state != group.state && (isDown(state) || isDown(group.state) || group.state == GroupState.STARTING);
        // The metrics would count a row that said otherwise until the time of the next.
        if (turns || (rowWritten && isDown(state) != isDown(unjudged))) {
            jobState.dirtyRows.markUrgent();
        }
        group.state = state;
        SlaSamples.sample(jobState, name, shortfall, state);
        return shortfall;
    }

    private static boolean isDown(@Nullable GroupState state) {
        return state != null && state.down();
    }

    private void judgeJob() {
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
        // Fast path: with a false verdict, no excuse and no episode, skip the lookup of the rule's settings.
        long next = verdict.notable() || episodes.containsKey(rule)
                ? jobState.lifecycle(rule, group).judgeIn(episodes, verdict, context)
                : verdict.nextChange();
        due = Math.min(due, next);
    }

    private void end(Rule rule, Map<Rule, Episode> episodes) {
        ViolationLifecycle.end(episodes.remove(rule), context);
    }

    static boolean hasEpisodes(JobTally tally) {
        boolean any = !tally.episodes.isEmpty();
        for (GroupTally group : tally.groups.values()) {
            any |= !group.episodes.isEmpty();
        }
        return any;
    }

    /** Emits the rows of the job's episodes again. */
    static void restate(JobState jobState) {
        for (GroupTally group : jobState.tally.groups.values()) {
            group.episodes.values().forEach(episode -> ViolationLifecycle.restate(episode, jobState.context));
        }
        jobState.tally.episodes.values().forEach(episode -> ViolationLifecycle.restate(episode, jobState.context));
    }
}
