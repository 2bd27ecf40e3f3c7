package dev.muster.format.nomad;

import dev.muster.format.Fields;
import dev.muster.state.DeviceModel;
import dev.muster.state.Labels;
import dev.muster.state.TaskState;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What the rules need of a Nomad allocation.
 *
 * @param jobVersion only a listing has it
 * @param deployment only the stream has it
 * @param stopNotice what Nomad's description of the stop says, if it says anything known
 * @param healthy the deployment's verdict, if there is one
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
        TaskState state,
        boolean stopWanted,
        @Nullable StopNotice stopNotice,
        boolean migrate,
        @Nullable Boolean healthy,
        Processes processes,
        List<String> devices,
        @Nullable Instant created,
        @Nullable Instant modified) {
    private static final Pattern INSTANCE = Pattern.compile("\\[(\\d{1,9})]$");

    /** Reads an allocation of the stream, or a listed one with its resources. */
    public static Allocation read(Fields allocation, long version) {
        Desired desired = allocation.get("DesiredStatus").oneOf(Desired.class);
        Processes processes = ProcessReader.read(allocation);
        StopNotice notice = desired == Desired.EVICT ? StopNotice.PREEMPTED : StopNotice.read(allocation);
        Matcher instance = INSTANCE.matcher(allocation.get("Name").text(""));
        return AllocationBuilder.builder()
                .id(allocation.get("ID").id())
                .version(version)
                .createIndex(allocation.get("CreateIndex").whole())
                .group(allocation.get("TaskGroup").id())
                .instance(instance.find() ? Integer.valueOf(instance.group(1)) : null)
                .node(allocation.get("NodeID").nonEmpty())
                .nodeName(allocation.get("NodeName").nonEmpty())
                .evaluation(allocation.get("EvalID").nonEmpty())
                .jobVersion(allocation.get("JobVersion").orNull(Fields::whole))
                .deployment(allocation.get("DeploymentID").nonEmpty())
                .state(state(
                        allocation.get("ClientStatus").oneOf(Status.class),
                        desired,
                        processes.cutShort() || notice == StopNotice.TIMED_OUT))
                .stopWanted(desired != Desired.RUN)
                .stopNotice(notice)
                .migrate(allocation.get("DesiredTransition").get("Migrate").bool(false))
                .healthy(allocation.get("DeploymentStatus").get("Healthy").orNull(Fields::bool))
                .processes(processes)
                .devices(devices(allocation))
                .created(Values.nanos(allocation.get("CreateTime")))
                .modified(Values.nanos(allocation.get("ModifyTime")))
                .build();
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
        for (Fields task :
                allocation.get("AllocatedResources").get("Tasks").entries().values()) {
            for (Fields held : task.get("Devices").items()) {
                DeviceModel model = Devices.model(held);
                ids.addAll(held.get("DeviceIDs").list(id -> model.qualify(id.text())));
            }
        }
        return List.copyOf(ids);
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
