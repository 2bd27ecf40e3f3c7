package dev.muster.scheduler.nomad;

import static java.util.Objects.requireNonNullElse;

import dev.muster.input.Fields;
import dev.muster.input.Limits;
import dev.muster.input.Projection;
import dev.muster.state.Labels;
import dev.muster.state.cluster.DeviceModel;
import dev.muster.state.cluster.Resources;
import dev.muster.state.cluster.TaskState;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What the rules need of a Nomad allocation.
 *
 * @param jobVersion set only in a listing
 * @param deployment set only in the event stream
 * @param previous the allocation that it replaces. A listing says so only of one that was rescheduled
 * @param next the allocation that replaces it
 * @param attempts the reschedules that led to it; read only once it has failed
 * @param forced whether a person has asked to reschedule it, whatever its policy
 * @param followUp the evaluation that is to replace it; null once it has a replacement
 * @param stopNotice what Nomad's description of the stop says, if it says anything known
 * @param healthy the deployment's verdict, if there is one
 * @param judged when that verdict was given
 * @param canary whether it is a canary that has not been promoted
 */
@RecordBuilder
public record Allocation(
        String id,
        long version,
        long createIndex,
        String group,
        @Nullable Integer instance,
        @Nullable String node,
        @Nullable String nodeName,
        @Nullable String evaluation,
        @Nullable Long jobVersion,
        @Nullable String deployment,
        @Nullable String previous,
        @Nullable String next,
        List<Attempt> attempts,
        boolean forced,
        @Nullable String followUp,
        TaskState state,
        boolean stopWanted,
        @Nullable StopNotice stopNotice,
        boolean migrate,
        @Nullable Boolean healthy,
        @Nullable Instant judged,
        boolean canary,
        Processes processes,
        List<String> devices,
        Resources resources,
        @Nullable Instant created,
        @Nullable Instant modified) {
    static final Projection PROJECTION = Projection.of(
                    "Namespace", "JobID", "ID", "Name", "TaskGroup", "NodeID", "NodeName", "EvalID")
            .and(Projection.of("JobVersion", "DeploymentID", "CreateIndex", "CreateTime", "ModifyTime"))
            .and(Projection.of("DesiredStatus", "DesiredDescription", "ClientStatus", "ClientDescription"))
            .and(Projection.of("FollowupEvalID", "NextAllocation", "PreviousAllocation"))
            .with("RescheduleTracker", Rescheduling.TRACKER)
            .with("DesiredTransition", Projection.of("Migrate", "ForceReschedule"))
            .with("DeploymentStatus", Projection.of("Healthy", "Timestamp", "Canary"))
            .with(
                    "AllocatedResources",
                    Projection.of("TaskLifecycles")
                            .with("Shared", StaticPorts.SHARED)
                            .with(
                                    "Tasks",
                                    Projection.mapOf(ResourceSums.AMOUNTS
                                            .and(Projection.of("Devices"))
                                            .with("Networks", StaticPorts.NETWORK))))
            .with("TaskStates", ProcessReader.PROJECTION);

    private static final int MAX_INSTANCE_DIGITS = 9;

    /** Reads an allocation of the stream, or a listed one with its resources. */
    public static Allocation read(Fields allocation, long version) {
        Desired desired = allocation.get("DesiredStatus").oneOf(Desired.class, Desired.RUN);
        Status status = allocation.get("ClientStatus").oneOf(Status.class);
        Processes processes = ProcessReader.read(allocation, status == Status.PENDING, status == Status.COMPLETE);
        StopNotice notice = desired == Desired.EVICT ? StopNotice.PREEMPTED : StopNotice.read(allocation);
        String next = allocation.get("NextAllocation").nonEmpty();
        List<Fields> attempts =
                allocation.get("RescheduleTracker").get("Events").items();
        Allocation read = AllocationBuilder.builder()
                .id(allocation.get("ID").id())
                .version(version)
                .createIndex(allocation.get("CreateIndex").whole())
                .group(allocation.get("TaskGroup").id())
                .instance(instance(allocation.get("Name").prose()))
                .node(allocation.get("NodeID").nonEmpty())
                .nodeName(allocation.get("NodeName").nonEmpty())
                .evaluation(allocation.get("EvalID").nonEmpty())
                .jobVersion(allocation.get("JobVersion").orNull(Fields::whole))
                .deployment(allocation.get("DeploymentID").nonEmpty())
                .previous(previous(allocation, attempts))
                .next(next)
                .attempts(
                        status == Status.FAILED
                                ? attempts.stream().map(Attempt::read).toList()
                                : List.of())
                .forced(allocation
                        .get("DesiredTransition")
                        .get("ForceReschedule")
                        .bool(false))
                .followUp(next == null ? allocation.get("FollowupEvalID").nonEmpty() : null)
                .state(state(status, desired, processes.cutShort() || notice == StopNotice.TIMED_OUT))
                .stopWanted(desired != Desired.RUN)
                .stopNotice(notice)
                .migrate(allocation.get("DesiredTransition").get("Migrate").bool(false))
                .healthy(allocation.get("DeploymentStatus").get("Healthy").orNull(Fields::bool))
                .judged(Values.time(allocation.get("DeploymentStatus").get("Timestamp")))
                .canary(allocation.get("DeploymentStatus").get("Canary").bool(false))
                .processes(processes)
                .devices(devices(allocation))
                .resources(ResourceSums.ofAllocation(allocation))
                .created(allocation.get("CreateTime").nanos())
                .modified(allocation.get("ModifyTime").nanos())
                .build();
        return notice == StopNotice.NODE_LOST ? read.afterLoss() : read;
    }

    /**
     * This report, of an allocation that was lost. A client that returns without its processes calls it pending and then
     * complete. It stays lost unless a process is back, or the report shows how the main ones really ended.
     */
    Allocation afterLoss() {
        boolean staysLost = switch (state) {
            case SUCCEEDED, KILLED -> !processes.killed() && !processes.exitedWell();
            case STOPPING -> processes.running().isEmpty();
            default -> false;
        };
        return staysLost ? AllocationBuilder.builder(this).state(TaskState.LOST).build() : this;
    }

    private static @Nullable String previous(Fields allocation, List<Fields> attempts) {
        String named = allocation.get("PreviousAllocation").nonEmpty();
        return named != null || attempts.isEmpty()
                ? named
                : attempts.get(attempts.size() - 1).get("PrevAllocID").nonEmpty();
    }

    /** The number at the end of a name such as {@code web.app[3]}. */
    private static @Nullable Integer instance(String name) {
        int from = name.lastIndexOf('[') + 1;
        int to = name.length() - 1;
        if (from == 0 || !name.endsWith("]") || to == from || to - from > MAX_INSTANCE_DIGITS) {
            return null;
        }
        for (int i = from; i < to; i++) {
            if (name.charAt(i) < '0' || name.charAt(i) > '9') {
                return null;
            }
        }
        return Integer.parseInt(name, from, to, 10);
    }

    /** When it ended by Nomad's clocks; null if it has not. A lost allocation has no finish time. */
    @Nullable
    Instant ended() {
        if (!state.ended()) {
            return null;
        }
        return state == TaskState.LOST || processes.finished() == null ? modified : processes.finished();
    }

    private static TaskState state(Status status, Desired desired, boolean cutShort) {
        return switch (status) {
            case PENDING -> desired == Desired.RUN ? TaskState.STARTING : TaskState.STOPPING;
            case RUNNING -> desired == Desired.RUN ? TaskState.RUNNING : TaskState.STOPPING;
            case COMPLETE -> cutShort ? TaskState.KILLED : TaskState.SUCCEEDED;
            case FAILED -> TaskState.FAILED;
            case LOST -> TaskState.LOST;
            case UNKNOWN -> TaskState.UNKNOWN;
        };
    }

    private static List<String> devices(Fields allocation) {
        SortedSet<String> ids = new TreeSet<>();
        allocation.get("AllocatedResources").get("Tasks").forEach((name, task) -> {
            for (Fields held : task.get("Devices").items()) {
                DeviceModel model = Devices.model(held);
                ids.addAll(held.get("DeviceIDs").list(id -> model.qualify(id.text())));
                Limits.checkDevices(task.get("Devices"), ids.size());
            }
        });
        return ids.isEmpty() ? List.of() : List.copyOf(ids);
    }

    /** One reschedule, and the back-off before it in nanoseconds. */
    public record Attempt(Instant time, long delay) {
        static Attempt read(Fields event) {
            return new Attempt(
                    requireNonNullElse(event.get("RescheduleTime").nanos(), Instant.EPOCH),
                    event.get("Delay").whole(0));
        }
    }

    private enum Status {
        PENDING,
        RUNNING,
        COMPLETE,
        FAILED,
        LOST,
        UNKNOWN;

        @Override
        public String toString() {
            return Labels.kebab(this);
        }
    }

    private enum Desired {
        RUN,
        STOP,
        EVICT;

        @Override
        public String toString() {
            return Labels.kebab(this);
        }
    }
}
