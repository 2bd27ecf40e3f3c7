package dev.muster.rules.job;

import static java.util.Objects.requireNonNullElse;

import dev.muster.rules.Causes;
import dev.muster.rules.InstanceAvailability;
import dev.muster.rules.RuleContext;
import dev.muster.rules.RuleSettings;
import dev.muster.rules.ViolationLifecycle;
import dev.muster.state.Due;
import dev.muster.state.cluster.Group;
import dev.muster.state.cluster.Job;
import dev.muster.state.cluster.JobType;
import dev.muster.state.cluster.Task;
import dev.muster.state.cluster.TaskState;
import dev.muster.state.job.Contribution;
import dev.muster.state.job.ContributionBuilder;
import dev.muster.state.job.Crash;
import dev.muster.state.job.GroupTally;
import dev.muster.state.job.Instance;
import dev.muster.state.violation.Episode;
import dev.muster.state.violation.Rule;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Keeps an instance's recent crashes, and until when they amount to a crash loop. */
final class Crashes {
    private Crashes() {}

    /** The instance after this report of one of its tasks. */
    static Instance follow(JobState jobState, Instance instance, @Nullable Task before, Task task) {
        boolean batch = jobState.job().type().runsToCompletion();
        Map<Optional<String>, Integer> crashes =
                batch ? Causes.batchCrashes(before, task) : Causes.crashes(before, task);
        long version = requireNonNullElse(task.specVersion(), jobState.job().specVersion());
        boolean mended = (batch || jobState.finishedWork(task))
                ? task.state() == TaskState.SUCCEEDED
                : crashes.isEmpty() && isFix(jobState, instance, task, version);
        if (mended) {
            return instance.edit().recentCrashes(List.of()).loopEnds(0).build();
        }
        if (crashes.isEmpty()) {
            return instance;
        }
        int needed = needed(jobState, instance);
        List<Crash> all = new ArrayList<>(instance.recentCrashes());
        // Use the task's own timestamp, so that old failures replayed by a stream do not count as recent.
        Instant stated = before == null && task.ended() != null ? task.ended() : task.changed();
        long last = stated == null ? jobState.now() : Math.min(jobState.now(), stated.toEpochMilli());
        // After a gap only the number of crashes is known, so spread them evenly over the time since the last report.
        long span = before == null || task.changed() == null
                ? 0
                : Math.max(
                        0,
                        last
                                - requireNonNullElse(
                                                before.changed(), before.stamp().time())
                                        .toEpochMilli());
        crashes.forEach((process, count) -> {
            for (int i = 0; i < Math.min(count, needed); i++) {
                all.add(new Crash(last - span / count * i, task.id(), process.orElse(null), version));
            }
        });
        all.sort(Comparator.comparingLong(Crash::time));
        return recount(jobState, instance.edit().recentCrashes(all).build());
    }

    /** Whether a new task of a newer version serves, which ends the instance's part in a firing episode. */
    private static boolean isFix(JobState jobState, Instance instance, Task task, long version) {
        List<Crash> crashes = instance.recentCrashes();
        if (crashes.isEmpty() || !InstanceAvailability.serving(task) || !firing(jobState.group(instance.group()))) {
            return false;
        }
        Crash last = crashes.get(crashes.size() - 1);
        // Require a new task: an in-place update raises the version without restarting anything.
        boolean newest = instance.tasks().latest().stream()
                .limit(1)
                .anyMatch(mark -> mark.id().equals(task.id()));
        return newest && version > last.specVersion() && !task.id().equals(last.task());
    }

    /** Looks for a loop among the instance's crashes under the present settings, and drops those that cannot matter. */
    static Instance recount(JobState jobState, Instance instance) {
        List<Crash> crashes = instance.recentCrashes();
        if (crashes.isEmpty()) {
            return instance;
        }
        boolean batch = jobState.job().type().runsToCompletion();
        int needed = needed(jobState, instance);
        long within = settings(jobState, instance).within().toMillis();
        long oldest = batch ? Long.MIN_VALUE : crashes.get(crashes.size() - 1).time() - within;
        CrashCount count = new CrashCount(crashes, instance.open());
        int from = crashes.size();
        while (from > 0 && crashes.get(from - 1).time() > oldest && count.total() < needed) {
            count.add(crashes.get(--from));
        }
        // Keep a past loopEnds: tookPart compares it with the start of the open episode.
        long loopEnds = count.total() < needed
                ? Math.min(instance.loopEnds(), jobState.now())
                : batch ? RuleContext.NEVER : crashes.get(from).time() + within;
        if (!batch && loopEnds > jobState.now() && loopEnds != instance.loopEnds()) {
            jobState.tables.deadlines().add(loopEnds, Due.Kind.INSTANCE, instance.key());
        }
        return instance.edit()
                .recentCrashes(List.copyOf(crashes.subList(from, crashes.size())))
                .loopEnds(loopEnds)
                .build();
    }

    /** Whether the instance loops, or has looped during its group's episode. */
    static boolean tookPart(JobState jobState, Instance instance) {
        if (instance.loopEnds() == 0) {
            return false;
        }
        Episode episode = jobState.group(instance.group()).episodes.get(Rule.CRASH_LOOP);
        return instance.loopEnds() > (episode == null ? jobState.now() : episode.since());
    }

    /**
     * Whether an instance whose tasks have all been collected must be kept for its crashes. Collection mends nothing, so
     * it neither ends an episode nor resets the count of batch work.
     */
    static boolean outlivesTasks(JobState jobState, Instance instance) {
        List<Crash> crashes = instance.recentCrashes();
        Job job = jobState.job();
        Group group = job.group(instance.group());
        if (crashes.isEmpty() || group == null || !jobState.wantsTasks()) {
            return false;
        }
        if (job.type().perNode()) {
            // This stage cannot tell whether the instance's node still exists, so the retention bounds the wait.
            long forgotten = jobState.expiry(
                    Instant.ofEpochMilli(crashes.get(crashes.size() - 1).time()));
            boolean kept = forgotten > jobState.now() && tookPart(jobState, instance);
            if (kept) {
                jobState.tables.deadlines().add(forgotten, Due.Kind.INSTANCE, instance.key());
            }
            return kept;
        }
        return instance.number() != null
                && instance.number() < group.count()
                && (job.type() == JobType.BATCH || tookPart(jobState, instance));
    }

    /** The contribution of an instance that has no task. */
    static Contribution withoutTask(JobState jobState, Instance instance) {
        return !outlivesTasks(jobState, instance)
                ? Contribution.NONE
                : ContributionBuilder.builder(Contribution.NONE)
                        .looping(instance.loopEnds() > jobState.now())
                        .downAfterLoop(tookPart(jobState, instance))
                        .build();
    }

    private static int needed(JobState jobState, Instance instance) {
        RuleSettings settings = settings(jobState, instance);
        return jobState.job().type().runsToCompletion() ? settings.retries() : settings.restarts();
    }

    private static boolean firing(GroupTally group) {
        return ViolationLifecycle.firing(group.episodes.get(Rule.CRASH_LOOP));
    }

    private static RuleSettings settings(JobState jobState, Instance instance) {
        return jobState.settings(Rule.CRASH_LOOP, instance.group());
    }
}
