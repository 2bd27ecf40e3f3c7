package dev.muster.rules.job;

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
        extend(book, instance.group(), kept);
        return kept;
    }

    /** Makes the group's loop last as long as these crashes of one instance are one. */
    static void extend(JobBook book, String name, List<Long> crashes) {
        if (!crashes.isEmpty()) {
            GroupTally group = book.group(name);
            group.loopsUntil = Math.max(
                    group.loopsUntil,
                    loopsUntil(crashes, book.watch(Rule.CRASH_LOOP, name).settings()));
        }
    }

    private static long loopsUntil(List<Long> crashes, RuleSettings settings) {
        int first = crashes.size() - settings.restarts();
        return first < 0 ? 0 : crashes.get(first) + settings.within().toMillis();
    }

    /** Judges the group, and gives the next time at which the verdict could change by itself. */
    static long judge(JobBook book, String name) {
        GroupTally group = book.group(name);
        boolean loops = book.now() < group.loopsUntil;
        if (!loops && group.crashLoop == null) {
            return Moment.NEVER;
        }
        Watch watch = book.watch(Rule.CRASH_LOOP, name);
        group.crashLoop = watch.judge(group.crashLoop, loops, () -> finding(book, name, watch.settings()), book.at);
        return Watch.sooner(Watch.due(group.crashLoop), group.loopsUntil, book.at);
    }

    private static Finding finding(JobBook book, String name, RuleSettings settings) {
        List<Instance> looping = book.instances(name).stream()
                .filter(instance -> instance.share().hasTask() && loopsUntil(instance.crashes(), settings) > book.now())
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
