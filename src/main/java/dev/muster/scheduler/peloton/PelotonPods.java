package dev.muster.scheduler.peloton;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.MissingNode;
import dev.muster.input.Fields;
import dev.muster.state.Stamp;
import dev.muster.state.cluster.Health;
import dev.muster.state.cluster.JobId;
import dev.muster.state.cluster.Reason;
import dev.muster.state.cluster.Task;
import dev.muster.state.cluster.TaskState;
import java.time.Instant;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a pod's status as the state of its current run. The enums are in the order of their protobuf numbers. */
final class PelotonPods {
    private static final Pattern NAME = Pattern.compile("(?s)(.+)-(\\d{1,9})");

    private enum PodState {
        INVALID,
        INITIALIZED,
        PENDING,
        READY,
        PLACING,
        PLACED,
        LAUNCHING,
        LAUNCHED,
        STARTING,
        RUNNING,
        SUCCEEDED,
        FAILED,
        LOST,
        KILLING,
        KILLED,
        PREEMPTING,
        DELETED,
        RESERVED
    }

    private enum HealthState {
        INVALID,
        DISABLED,
        UNKNOWN,
        HEALTHY,
        UNHEALTHY
    }

    private enum Termination {
        INVALID,
        KILLED_ON_REQUEST,
        FAILED,
        KILLED_HOST_MAINTENANCE,
        PREEMPTED_RESOURCES,
        DEADLINE_TIMEOUT_EXCEEDED,
        KILLED_FOR_UPDATE,
        KILLED_FOR_RESTART,
        KILLED_FOR_SLA_AWARE_RESTART
    }

    /** A pod's name: its job and its instance. */
    record Name(JobId job, int instance) {
        static Name read(Proto name) {
            Matcher parts = NAME.matcher(name.wrapped().text());
            if (!parts.matches()) {
                throw name.wrapped().mustBe("a job id and an instance number joined by a hyphen");
            }
            return new Name(PelotonJobs.id(parts.group(1)), Integer.parseInt(parts.group(2)));
        }
    }

    private PelotonPods() {}

    /** Only a batch pod has the goal SUCCEEDED. Such pods are listed, but the watch omits their updates. */
    static boolean isBatch(Proto pod) {
        return goal(pod) == PodState.SUCCEEDED;
    }

    static Task run(Proto pod, @Nullable Instant arrival) {
        Name name = Name.read(pod.get("pod_name"));
        Proto status = pod.get("status");
        Stamp stamp = status.get("revision").stamp(arrival);
        List<Proto> containers = status.get("containers_status").items();
        Proto container = containers.isEmpty() ? new Proto(Fields.of(MissingNode.getInstance())) : containers.get(0);
        Proto termination = container.get("termination_status");

        PodState podState = status.get("state").constant(PodState.class, "POD_STATE_");
        PodState goal = goal(pod);
        boolean retired = goal == PodState.KILLED || goal == PodState.DELETED || podState == PodState.DELETED;
        TaskState state =
                goal == PodState.INVALID && podState == PodState.RUNNING ? TaskState.UNKNOWN : state(podState);
        Reason reason = reason(termination.get("reason"));
        if (reason == null && retired) {
            reason = Reason.REQUEST;
        } else if (reason == null && (podState == PodState.PREEMPTING || goal == PodState.PREEMPTING)) {
            reason = Reason.PREEMPTION;
        }
        // A termination reason can be set before the stop begins, and the pod counts as serving until then.
        boolean stopping = (state == TaskState.STOPPING || state.ended()) && reason != null && !reason.fault();

        String host = status.get("host").value().nonEmpty();
        Instant started = status.get("start_time").time();
        int exitCode = termination.get("exit_code").count(Integer.MAX_VALUE);
        return Task.of(name.job(), status.get("pod_id").wrapped().id(), stamp, state)
                .instance(name.instance())
                .node(host)
                .nodeName(host)
                .previous(status.get("prev_pod_id").wrapped().nonEmpty())
                .specVersion(status.get("version").configVersion())
                .retired(retired)
                .stopWanted(retired || stopping || goal == PodState.PREEMPTING)
                .health(health(container.get("healthy").get("state")))
                .reason(reason)
                .message(
                        state == TaskState.RUNNING
                                ? null
                                : status.get("message").value().message())
                .exitCode(exitCode == 0 ? null : exitCode)
                .oomKilled(status.get("reason").value().prose().equalsIgnoreCase("REASON_CONTAINER_LIMITATION_MEMORY"))
                .created(started != null && started.isBefore(stamp.time()) ? started : stamp.time())
                .started(started)
                .ended(
                        state.ended()
                                ? requireNonNullElse(
                                        status.get("completion_time").time(), stamp.time())
                                : null)
                .build();
    }

    private static PodState goal(Proto pod) {
        return pod.get("status").get("desired_state").constant(PodState.class, "POD_STATE_", PodState.RUNNING);
    }

    private static TaskState state(PodState state) {
        return switch (state) {
            case INVALID -> TaskState.UNKNOWN;
            case INITIALIZED, PENDING, READY, PLACING, RESERVED -> TaskState.PENDING;
            case PLACED, LAUNCHING, LAUNCHED, STARTING -> TaskState.STARTING;
            case RUNNING -> TaskState.RUNNING;
            case PREEMPTING, KILLING -> TaskState.STOPPING;
            case SUCCEEDED -> TaskState.SUCCEEDED;
            case FAILED -> TaskState.FAILED;
            case LOST -> TaskState.LOST;
            case KILLED, DELETED -> TaskState.KILLED;
        };
    }

    private static Health health(Proto state) {
        return switch (state.constant(HealthState.class, "HEALTH_STATE_", HealthState.UNKNOWN)) {
            case INVALID, UNKNOWN -> Health.AWAITED;
            case DISABLED -> Health.UNCHECKED;
            case HEALTHY -> Health.HEALTHY;
            case UNHEALTHY -> Health.UNHEALTHY;
        };
    }

    private static @Nullable Reason reason(Proto reason) {
        return switch (reason.constant(Termination.class, "TERMINATION_STATUS_REASON_", Termination.INVALID)) {
            case INVALID -> null;
            case KILLED_ON_REQUEST -> Reason.REQUEST;
            case FAILED -> Reason.FAILURE;
            case KILLED_HOST_MAINTENANCE -> Reason.MAINTENANCE;
            case PREEMPTED_RESOURCES -> Reason.PREEMPTION;
            case DEADLINE_TIMEOUT_EXCEEDED -> Reason.DEADLINE;
            case KILLED_FOR_UPDATE -> Reason.UPDATE;
            case KILLED_FOR_RESTART -> Reason.RESTART;
            case KILLED_FOR_SLA_AWARE_RESTART -> Reason.SLA_AWARE_RESTART;
        };
    }
}
