package dev.muster.rules.job;

import static java.util.Objects.requireNonNullElse;

import dev.muster.rules.InstanceAvailability;
import dev.muster.rules.Moment;
import dev.muster.rules.RuleSettings;
import dev.muster.rules.Watch;
import dev.muster.rules.Words;
import dev.muster.state.Crash;
import dev.muster.state.Due;
import dev.muster.state.Episode;
import dev.muster.state.Finding;
import dev.muster.state.GroupTally;
import dev.muster.state.Instance;
import dev.muster.state.Reason;
import dev.muster.state.Rule;
import dev.muster.state.Task;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The {@code crash-loop} rule: one instance of a group has crashed {@code restarts} times {@code within} a period.
 *
 * <p>A firing episode also holds while such an instance stays down, since a scheduler tries ever more rarely. It lets go
 * of an instance that serves in a new task of a newer version.
 */
final class CrashLoops {
    private CrashLoops() {}

    /** The instance after this report of one of its tasks. */
    static Instance follow(JobBook book, Instance instance, @Nullable Task before, Task task) {
        Map<Optional<String>, Integer> crashes = Causes.crashes(before, task);
        long version = requireNonNullElse(task.specVersion(), book.job().specVersion());
        if (crashes.isEmpty()) {
            return isFix(book, instance, task, version)
                    ? instance.edit().recentCrashes(List.of()).loopEnds(0).build()
                    : instance;
        }
        // A stream that is joined late repeats failures that are long past.
        long time = before == null && task.ended() != null
                ? Math.min(book.now(), task.ended().toEpochMilli())
                : book.now();
        int needed = settings(book, instance).restarts();
        List<Crash> all = new ArrayList<>(instance.recentCrashes());
        crashes.forEach((process, count) -> all.addAll(Collections.nCopies(
                Math.min(count, needed), new Crash(time, task.id(), process.orElse(null), version))));
        all.sort(Comparator.comparingLong(Crash::time));
        return recount(book, instance.edit().recentCrashes(all).build());
    }

    private static boolean isFix(JobBook book, Instance instance, Task task, long version) {
        List<Crash> crashes = instance.recentCrashes();
        if (crashes.isEmpty() || !InstanceAvailability.serving(task) || !firing(book.group(instance.group()))) {
            return false;
        }
        Crash last = crashes.get(crashes.size() - 1);
        // An older task that is moved to the new version in place has not been started anew.
        boolean newest = instance.tasks().latest().stream()
                .limit(1)
                .anyMatch(mark -> mark.id().equals(task.id()));
        return newest && version > last.specVersion() && !task.id().equals(last.task());
    }

    /** Looks for a loop among the instance's crashes under the present settings, and drops those that cannot matter. */
    static Instance recount(JobBook book, Instance instance) {
        List<Crash> crashes = instance.recentCrashes();
        if (crashes.isEmpty()) {
            return instance;
        }
        RuleSettings settings = settings(book, instance);
        long within = settings.within().toMillis();
        long oldest = crashes.get(crashes.size() - 1).time() - within;
        CrashCount count = new CrashCount(instance.open());
        int from = crashes.size();
        while (from > 0 && crashes.get(from - 1).time() > oldest && count.total() < settings.restarts()) {
            count.add(crashes.get(--from));
        }
        // A loop that is over stays on record for the episode that it may still hold.
        long loopEnds = count.total() >= settings.restarts()
                ? crashes.get(from).time() + within
                : Math.min(instance.loopEnds(), book.now());
        if (loopEnds > book.now() && loopEnds != instance.loopEnds()) {
            book.tables.agenda().add(loopEnds, Due.Kind.INSTANCE, instance.key());
        }
        return instance.edit()
                .recentCrashes(List.copyOf(crashes.subList(from, crashes.size())))
                .loopEnds(loopEnds)
                .build();
    }

    /** Whether the instance loops, or has looped during its group's episode. */
    static boolean tookPart(JobBook book, Instance instance) {
        if (instance.loopEnds() == 0) {
            return false;
        }
        Episode episode = book.group(instance.group()).crashLoop;
        return instance.loopEnds() > (episode == null ? book.now() : episode.since());
    }

    private static boolean firing(GroupTally group) {
        return group.crashLoop != null && group.crashLoop.fired() != null;
    }

    private static RuleSettings settings(JobBook book, Instance instance) {
        return book.watch(Rule.CRASH_LOOP, instance.group()).settings();
    }

    /** Judges the group, and gives the next time at which the verdict could change by itself. */
    static long judge(JobBook book, String name) {
        GroupTally group = book.group(name);
        if (group.looping == 0 && group.crashLoop == null) {
            return Moment.NEVER;
        }
        Watch watch = book.watch(Rule.CRASH_LOOP, name);
        boolean condition = group.looping > 0 || (firing(group) && group.downAfterLoop > 0);
        group.crashLoop = watch.judge(group.crashLoop, condition, () -> finding(book, name, watch.settings()), book.at);
        return Watch.due(group.crashLoop);
    }

    private static Finding finding(JobBook book, String name, RuleSettings settings) {
        List<Instance> looping = book.instances(name).stream()
                .filter(instance -> instance.share().looping())
                .toList();
        List<Task> tasks = looping.stream()
                .map(instance -> Causes.culprit(book, instance, Reason.FAILURE))
                .toList();
        List<String> nodes = Words.nodes(tasks);
        String who = looping.size() == 1 && looping.get(0).number() != null
                ? "instance " + looping.get(0).number()
                : Words.count(looping.size(), "instance");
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
