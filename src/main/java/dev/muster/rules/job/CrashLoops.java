package dev.muster.rules.job;

import static java.util.Objects.requireNonNullElse;

import dev.muster.rules.RuleContext;
import dev.muster.rules.RuleSettings;
import dev.muster.rules.SummaryText;
import dev.muster.rules.ViolationLifecycle;
import dev.muster.state.Finding;
import dev.muster.state.GroupTally;
import dev.muster.state.Instance;
import dev.muster.state.Reason;
import dev.muster.state.Rule;
import dev.muster.state.Task;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The {@code crash-loop} rule: one instance of a group has crashed {@code restarts} times {@code within} a period. */
final class CrashLoops {
    private CrashLoops() {}

    /** Adds crashes to those of an instance, and gives the ones that can still matter. */
    static List<Long> record(JobState jobState, Instance instance, long time, int count) {
        int needed =
                jobState.lifecycle(Rule.CRASH_LOOP, instance.group()).settings().restarts();
        List<Long> all = new ArrayList<>(instance.crashes());
        all.addAll(Collections.nCopies(Math.min(count, needed), time));
        Collections.sort(all);
        List<Long> kept = List.copyOf(all.subList(Math.max(0, all.size() - needed), all.size()));
        note(jobState.group(instance.group()), kept, needed);
        return kept;
    }

    /** Looks for a loop again if the number of crashes that makes one has changed. */
    static void recount(JobState jobState, String name) {
        GroupTally group = jobState.group(name);
        int needed = jobState.lifecycle(Rule.CRASH_LOOP, name).settings().restarts();
        if (group.loopCrashes != 0 && group.loopCrashes != needed) {
            group.loopBegan = null;
            jobState.instances(name).forEach(instance -> note(group, instance.crashes(), needed));
        }
    }

    private static void note(GroupTally group, List<Long> crashes, int needed) {
        Long began = began(crashes, needed);
        if (began != null) {
            group.loopBegan = Math.max(began, requireNonNullElse(group.loopBegan, began));
        }
        group.loopCrashes = needed;
    }

    private static @Nullable Long began(List<Long> crashes, int needed) {
        return crashes.size() < needed ? null : crashes.get(crashes.size() - needed);
    }

    private static long ends(@Nullable Long began, RuleSettings settings) {
        return began == null ? Long.MIN_VALUE : began + settings.within().toMillis();
    }

    /** Judges the group, and gives the next time at which the verdict could change by itself. */
    static long judge(JobState jobState, String name) {
        GroupTally group = jobState.group(name);
        if (group.loopBegan == null && group.crashLoop == null) {
            return RuleContext.NEVER;
        }
        ViolationLifecycle lifecycle = jobState.lifecycle(Rule.CRASH_LOOP, name);
        long ends = ends(group.loopBegan, lifecycle.settings());
        group.crashLoop = lifecycle.judge(
                group.crashLoop,
                jobState.now() < ends,
                () -> finding(jobState, name, lifecycle.settings()),
                jobState.context);
        return ViolationLifecycle.sooner(ViolationLifecycle.due(group.crashLoop), ends, jobState.context);
    }

    private static Finding finding(JobState jobState, String name, RuleSettings settings) {
        List<Instance> looping = jobState.instances(name).stream()
                .filter(instance -> instance.share().hasTask()
                        && ends(began(instance.crashes(), settings.restarts()), settings) > jobState.now())
                .toList();
        List<Task> tasks = looping.stream()
                .map(instance -> Causes.culprit(jobState, instance, Reason.FAILURE))
                .toList();
        List<String> nodes = SummaryText.nodes(tasks);
        String who = looping.size() == 1 && looping.get(0).number() != null
                ? "instance " + looping.get(0).number()
                : SummaryText.count(Math.max(1, looping.size()), "instance");
        String summary = "%s is crash-looping: %s crashed %s within %s%s%s."
                .formatted(
                        SummaryText.group(jobState.job(), name),
                        who,
                        SummaryText.count(settings.restarts(), "time"),
                        SummaryText.duration(settings.within().toMillis()),
                        SummaryText.on(nodes),
                        SummaryText.exit(tasks));
        return Finding.of(summary).nodes(SummaryText.listed(nodes)).build();
    }
}
