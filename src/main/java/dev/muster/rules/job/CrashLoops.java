package dev.muster.rules.job;

import static java.util.Objects.requireNonNullElse;

import dev.muster.rules.Moment;
import dev.muster.rules.RuleSettings;
import dev.muster.rules.Watch;
import dev.muster.rules.Words;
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
    static List<Long> record(JobBook book, Instance instance, long time, int count) {
        int needed = book.watch(Rule.CRASH_LOOP, instance.group()).settings().restarts();
        List<Long> all = new ArrayList<>(instance.crashes());
        all.addAll(Collections.nCopies(Math.min(count, needed), time));
        Collections.sort(all);
        List<Long> kept = List.copyOf(all.subList(Math.max(0, all.size() - needed), all.size()));
        note(book.group(instance.group()), kept, needed);
        return kept;
    }

    /** Looks for a loop again if the number of crashes that makes one has changed. */
    static void recount(JobBook book, String name) {
        GroupTally group = book.group(name);
        int needed = book.watch(Rule.CRASH_LOOP, name).settings().restarts();
        if (group.loopCrashes != 0 && group.loopCrashes != needed) {
            group.loopBegan = null;
            book.instances(name).forEach(instance -> note(group, instance.crashes(), needed));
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
    static long judge(JobBook book, String name) {
        GroupTally group = book.group(name);
        if (group.loopBegan == null && group.crashLoop == null) {
            return Moment.NEVER;
        }
        Watch watch = book.watch(Rule.CRASH_LOOP, name);
        long ends = ends(group.loopBegan, watch.settings());
        group.crashLoop =
                watch.judge(group.crashLoop, book.now() < ends, () -> finding(book, name, watch.settings()), book.at);
        return Watch.sooner(Watch.due(group.crashLoop), ends, book.at);
    }

    private static Finding finding(JobBook book, String name, RuleSettings settings) {
        List<Instance> looping = book.instances(name).stream()
                .filter(instance -> instance.share().hasTask()
                        && ends(began(instance.crashes(), settings.restarts()), settings) > book.now())
                .toList();
        List<Task> tasks = looping.stream()
                .map(instance -> Causes.culprit(book, instance, Reason.FAILURE))
                .toList();
        List<String> nodes = Words.nodes(tasks);
        String who = looping.size() == 1 && looping.get(0).number() != null
                ? "instance " + looping.get(0).number()
                : Words.count(Math.max(1, looping.size()), "instance");
        String summary = "%s is crash-looping: %s crashed %s within %s%s%s."
                .formatted(
                        Words.group(book.job(), name),
                        who,
                        Words.count(settings.restarts(), "time"),
                        Words.duration(settings.within().toMillis()),
                        Words.on(nodes),
                        Words.exit(tasks));
        return Finding.of(summary).nodes(Words.listed(nodes)).build();
    }
}
