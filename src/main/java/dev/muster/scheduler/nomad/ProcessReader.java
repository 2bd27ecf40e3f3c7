package dev.muster.scheduler.nomad;

import dev.muster.input.Fields;
import dev.muster.input.Projection;
import dev.muster.scheduler.nomad.Processes.FailureReason;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Aggregates an allocation's task states. Nomad keeps only ten events of each, so no count relies on events. */
final class ProcessReader {
    /** That of an allocation's {@code TaskStates}. */
    static final Projection PROJECTION =
            Projection.mapOf(Projection.of("State", "Failed", "Restarts", "Paused", "StartedAt", "FinishedAt")
                    .with(
                            "Events",
                            Projection.of("Type", "Time", "ExitCode", "RestartReason")
                                    .and(FailureReasonReader.PROJECTION)
                                    .with("Details", Projection.of("oom_killed"))));

    private ProcessReader() {}

    /** {@code complete} and {@code pending} are of the allocation's client status. */
    static Processes read(Fields allocation, boolean pending, boolean complete) {
        Map<String, Fields> hooks =
                allocation.get("AllocatedResources").get("TaskLifecycles").entries();
        Map<String, Fields> states = allocation.get("TaskStates").entries();
        List<TaskSummary> all = new ArrayList<>(states.size());
        // Go writes maps in any order, and the first of two events with one time wins.
        (states.size() > 1 ? new TreeMap<>(states) : states).forEach((name, state) -> {
            Fields hook = hooks.get(name);
            all.add(new TaskSummary(name, state, hook == null || !hook.present()));
        });

        Map<String, Integer> restarts = new TreeMap<>();
        List<String> running = new ArrayList<>(all.size());
        Event restart = null;
        boolean restarting = false;
        String failed = null;
        Instant finished = null;
        for (TaskSummary task : all) {
            if (task.restarts > 0) {
                restarts.put(task.name, task.restarts);
            }
            if (task.running) {
                running.add(task.name);
            }
            if (task.restartCause != null && (restart == null || task.restartCause.nanos() > restart.nanos())) {
                restart = task.restartCause;
                restarting = task.restarting;
            }
            failed = failed == null && task.failed ? task.name : failed;
            if (task.finished != null && (finished == null || task.finished.isAfter(finished))) {
                finished = task.finished;
            }
        }
        boolean allReported = true;
        for (Map.Entry<String, Fields> hook : hooks.entrySet()) {
            allReported &= hook.getValue().present() || states.containsKey(hook.getKey());
        }
        Event exit = relevantExit(all, complete);
        return ofMain(all, !pending && allReported)
                .running(running)
                .restarts(restarts)
                .restartTrigger(restart == null ? null : restart.trigger())
                .restarting(restarting)
                .failed(failed)
                .failureReason(failureReason(all))
                .exitCode(exit == null ? null : exit.exitCode())
                .oomKilled(exit != null && exit.oomKilled())
                .finished(finished)
                .build();
    }

    /** The fields that depend only on the main tasks, which are those without a lifecycle hook. */
    private static ProcessesBuilder ofMain(List<TaskSummary> all, boolean mayBeUp) {
        int main = 0;
        int running = 0;
        int paused = 0;
        int everStarted = 0;
        boolean killed = false;
        boolean cutShort = false;
        boolean exitedWell = true;
        Instant started = null;
        Instant allFirstStarted = Instant.MIN;
        for (TaskSummary task : all) {
            if (!task.main) {
                continue;
            }
            main++;
            running += task.running && !task.paused ? 1 : 0;
            paused += task.paused ? 1 : 0;
            everStarted += task.started != null || task.running || task.exit != null ? 1 : 0;
            killed |= task.killed && !task.followedLeader;
            cutShort |= task.cutShort();
            exitedWell &= task.exitedWell || task.followedLeader;
            if (task.started != null && (started == null || task.started.isBefore(started))) {
                started = task.started;
            }
            Instant first = task.firstStart();
            allFirstStarted =
                    first == null || allFirstStarted == null ? null : Collections.max(List.of(first, allFirstStarted));
        }
        return ProcessesBuilder.builder()
                .mainUp(mayBeUp && running > 0 && running + paused == main)
                .paused(paused > 0 && paused == main)
                .killed(killed)
                .cutShort(main == 0 || cutShort)
                .exitedWell(main > 0 && exitedWell)
                .started(started)
                .allStarted(main > 0 && everStarted == main)
                .allFirstStarted(main == 0 ? null : allFirstStarted);
    }

    /** The reason of the task that failed, else of one that is down, else of any. */
    private static @Nullable FailureReason failureReason(List<TaskSummary> all) {
        return all.stream()
                .filter(task -> task.failureReason != null)
                .min(Comparator.comparing((TaskSummary task) -> !task.failed)
                        .thenComparing(task -> task.running)
                        .thenComparing(task -> !task.main))
                .map(task -> task.failureReason)
                .orElse(null);
    }

    /** The exit of the task that failed, else of a main one or of a helper that keeps restarting. */
    private static @Nullable Event relevantExit(List<TaskSummary> all, boolean complete) {
        boolean anyFailed = false;
        for (TaskSummary task : all) {
            anyFailed |= task.failed;
        }
        Event exit = null;
        for (TaskSummary task : all) {
            if (anyFailed ? task.failed : (task.main && !task.followedLeader) || (!complete && task.restarts > 0)) {
                exit = later(exit, task.exit);
            }
        }
        return exit;
    }

    private static @Nullable Event later(@Nullable Event one, @Nullable Event other) {
        return one == null || (other != null && other.nanos() > one.nanos()) ? other : one;
    }

    /** One task's state, and what its events add up to. */
    private static final class TaskSummary {
        final String name;
        final boolean main;
        final boolean paused;
        final boolean running;
        final boolean failed;
        final int restarts;
        final @Nullable Instant started;
        final @Nullable Instant finished;
        final @Nullable FailureReason failureReason;

        /** When a leader ends, Nomad kills the other tasks, and that is the work's normal end. */
        boolean followedLeader;

        boolean killed;

        @Nullable
        Event exit;

        /** The signal that caused the latest restart, or else the restart itself. */
        @Nullable
        Event restartCause;

        /** Whether it has yet to start after that. */
        boolean restarting;

        /** Whether its last run ended with 0. Nomad also writes a 0, beside an error, for a process that it lost. */
        boolean exitedWell;

        /** Whether its client came back and did not find it. */
        private boolean vanished;

        private boolean signalled;

        /** Whether it has exited and no restart has followed. */
        private boolean exited;

        /** Whether Nomad has dropped none of its events yet. */
        private boolean allEvents;

        private @Nullable Instant firstStartEvent;

        TaskSummary(String name, Fields state, boolean main) {
            this.name = name;
            this.main = main;
            running = state.get("State").is("running");
            paused = state.get("Paused").is("scheduled_pause")
                    || state.get("Paused").is("force_pause");
            failed = state.get("Failed").bool(false);
            restarts = state.get("Restarts").count(0);
            started = Values.time(state.get("StartedAt"));
            finished = Values.time(state.get("FinishedAt"));
            FailureReasonReader reasons = new FailureReasonReader();
            for (Fields event : state.get("Events").items()) {
                String type = event.get("Type").word();
                add(type, event);
                reasons.add(type, event);
            }
            failureReason = paused ? null : reasons.result(name, state.get("State"), failed);
        }

        private void add(String type, Fields event) {
            switch (type) {
                case "leader task dead" -> followedLeader = true;
                case "received" -> allEvents = true;
                // Nomad before 1.10.3 also sends this to tasks that have exited, when sidecars stop and at collection.
                case "killing" -> killed |= !exited;
                case "terminated" -> {
                    exit = later(exit, Event.read(event, false));
                    exited = true;
                    exitedWell = event.get("ExitCode").whole(0) == 0
                            && event.get("Signal").whole(0) == 0
                            && event.get("Message").prose().isBlank();
                }
                case "started" -> {
                    firstStartEvent =
                            firstStartEvent == null ? event.get("Time").nanos() : firstStartEvent;
                    signalled = false;
                    exited = false;
                    exitedWell = false;
                    restarting = false;
                    vanished = false;
                }
                case "failed restoring task" -> vanished = !exited;
                case "restart signaled" -> {
                    restarting = true;
                    restartCause = Event.read(event, true);
                    signalled = true;
                }
                case "restarting" -> {
                    restartCause = signalled ? restartCause : Event.read(event, false);
                    restarting = true;
                    exitedWell = false;
                    signalled = false;
                    exited = false;
                }
                default -> {}
            }
        }

        /** The first start, or null if unknown. Restarts overwrite {@code StartedAt}, so it then comes from events. */
        @Nullable
        Instant firstStart() {
            if (restarts == 0 || exit == null) {
                return started;
            }
            return allEvents ? firstStartEvent : null;
        }

        boolean cutShort() {
            return !followedLeader && (killed || vanished || (started == null && exit == null));
        }
    }

    private record Event(
            long nanos,
            int exitCode,
            boolean oomKilled,
            @Nullable String trigger) {
        static Event read(Fields event, boolean signal) {
            return new Event(
                    event.get("Time").whole(0),
                    // Windows reports exit codes as unsigned 32-bit numbers.
                    (int) event.get("ExitCode").whole(0),
                    event.get("Details").get("oom_killed").prose().equalsIgnoreCase("true"),
                    signal ? RestartTriggers.read(event) : null);
        }
    }
}
