package dev.muster.format.nomad;

import static java.util.Objects.requireNonNullElse;

import dev.muster.format.Fields;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sums up an allocation's task states. Nomad keeps only the last ten events of each, so nothing is counted by them. */
final class ProcessReader {
    private static final Comparator<Event> BY_TIME = Comparator.comparingLong(Event::nanos);

    private ProcessReader() {}

    static Processes read(Fields allocation) {
        Map<String, Fields> hooks =
                allocation.get("AllocatedResources").get("TaskLifecycles").entries();
        Map<String, Fields> states = allocation.get("TaskStates").entries();
        List<TaskLog> all = new ArrayList<>();
        new TreeMap<>(states).forEach((name, state) -> {
            Fields hook = hooks.get(name);
            all.add(TaskLog.read(state, hook == null || !hook.present()));
        });
        List<TaskLog> main = all.stream().filter(TaskLog::main).toList();
        boolean allMainReported = !main.isEmpty()
                && hooks.entrySet().stream()
                        .allMatch(hook -> hook.getValue().present() || states.containsKey(hook.getKey()));
        String status = allocation.get("ClientStatus").text();
        Optional<Event> exit = tellingExit(all, status.equals("complete"));
        return ProcessesBuilder.builder()
                .mainUp(!status.equals("pending")
                        && allMainReported
                        && main.stream().allMatch(TaskLog::running))
                .cutShort(main.isEmpty() || main.stream().anyMatch(TaskLog::cutShort))
                .restarts(
                        (int) Math.min(all.stream().mapToLong(TaskLog::restarts).sum(), Integer.MAX_VALUE))
                .restartRequested(all.stream()
                        .flatMap(task -> task.latestRestart().stream())
                        .max(BY_TIME)
                        .filter(Event::requestsRestart)
                        .isPresent())
                .exitCode(exit.map(Event::exitCode).orElse(null))
                .oomKilled(exit.filter(Event::oomKilled).isPresent())
                .started(times(main, TaskLog::started)
                        .min(Comparator.naturalOrder())
                        .orElse(null))
                .finished(times(all, TaskLog::finished)
                        .max(Comparator.naturalOrder())
                        .orElse(null))
                .build();
    }

    private static Stream<Instant> times(List<TaskLog> tasks, Function<TaskLog, @Nullable Instant> time) {
        return tasks.stream().map(time).filter(Objects::nonNull);
    }

    /** The exit of the task that failed, else of a main one or of a helper that keeps restarting. */
    private static Optional<Event> tellingExit(List<TaskLog> all, boolean complete) {
        boolean anyFailed = all.stream().anyMatch(TaskLog::failed);
        return all.stream()
                .filter(task -> anyFailed
                        ? task.failed()
                        : (task.main() && !task.followedLeader()) || (!complete && task.restarts() > 0))
                .flatMap(task -> task.events().stream())
                .filter(event -> event.is("Terminated"))
                .max(BY_TIME);
    }

    private record TaskLog(
            boolean main,
            boolean running,
            boolean failed,
            int restarts,
            @Nullable Instant started,
            @Nullable Instant finished,
            List<Event> events) {

        static TaskLog read(Fields state, boolean main) {
            return new TaskLog(
                    main,
                    state.get("State").text("").equals("running"),
                    state.get("Failed").bool(false),
                    requireNonNullElse(state.get("Restarts").orNull(Fields::count), 0),
                    Values.time(state.get("StartedAt")),
                    Values.time(state.get("FinishedAt")),
                    state.get("Events").list(Event::read));
        }

        /** When a leader ends, Nomad kills the other tasks, and that is the work's normal end. */
        boolean followedLeader() {
            return has("Leader Task Dead");
        }

        boolean cutShort() {
            return !followedLeader() && (has("Killing") || (started == null && !has("Terminated")));
        }

        /** The signal that caused the latest restart, or else the restart itself. */
        Optional<Event> latestRestart() {
            Event cause = null;
            boolean signalled = false;
            for (Event event : events) {
                if (event.is("Restart Signaled")) {
                    cause = event;
                    signalled = true;
                } else if (event.is("Restarting")) {
                    cause = signalled ? cause : event;
                    signalled = false;
                } else if (event.is("Started")) {
                    signalled = false;
                }
            }
            return Optional.ofNullable(cause);
        }

        private boolean has(String type) {
            return events.stream().anyMatch(event -> event.is(type));
        }
    }

    private record Event(String type, long nanos, int exitCode, boolean oomKilled, boolean byFailedCheck) {
        static Event read(Fields event) {
            return new Event(
                    event.get("Type").text(""),
                    event.get("Time").whole(0),
                    // Windows reports exit codes as unsigned 32-bit numbers.
                    (int) event.get("ExitCode").whole(0),
                    event.get("Details").get("oom_killed").json().asBoolean(),
                    event.get("RestartReason").text("").startsWith("healthcheck:"));
        }

        boolean is(String name) {
            return type.equals(name);
        }

        boolean requestsRestart() {
            return is("Restart Signaled") && !byFailedCheck;
        }
    }
}
