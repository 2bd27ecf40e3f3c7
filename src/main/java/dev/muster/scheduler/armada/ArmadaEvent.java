package dev.muster.scheduler.armada;

import dev.muster.input.Fields;
import dev.muster.state.cluster.Reason;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The fields of an event that Muster uses. Pod specs are dropped.
 *
 * @param pod the Kubernetes id, which tells one run from another
 * @param attempted whether a returned lease was tried
 * @param message why a run was handed back, was preempted or failed
 * @param failure set for {@code failed} alone
 */
record ArmadaEvent(
        EventId id,
        Kind kind,
        Instant time,
        String jobSet,
        long priority,
        @Nullable String pod,
        @Nullable String node,
        boolean attempted,
        @Nullable String message,
        @Nullable Failure failure) {
    private static final long MAX_PRIORITY = 0xFFFF_FFFFL;

    /** The events that change a job or a run. {@code EnumNames} matches them to their camel-case wire names. */
    enum Kind {
        SUBMITTED,
        QUEUED,
        LEASED,
        PENDING,
        RUNNING,
        LEASE_RETURNED,
        LEASE_EXPIRED,
        PREEMPTED,
        SUCCEEDED,
        FAILED,
        CANCELLING,
        CANCELLED,
        REPRIORITIZING,
        REPRIORITIZED
    }

    /** How a run failed. Unless it is retryable, the job failed with it. */
    record Failure(
            Reason reason, boolean oomKilled, @Nullable Integer exitCode, boolean retryable) {}

    static ArmadaEvent read(Fields id, Kind kind, Fields event) {
        return new ArmadaEvent(
                EventId.parse(id.text()).orElseThrow(() -> id.mustBe("four numbers joined by colons")),
                kind,
                time(event.get("created")),
                event.get("jobSetId").id(),
                priority(kind == Kind.SUBMITTED ? event.get("job").get("priority") : event.get("newPriority")),
                event.get("kubernetesId").nonEmpty(),
                event.get("nodeName").nonEmpty(),
                event.get("runAttempted").bool(false),
                event.get("reason").message(),
                kind == Kind.FAILED ? failure(event) : null);
    }

    /** Today's servers write seconds and nanoseconds; older ones, and the Swagger file, have text. */
    static Instant time(Fields time) {
        if (!time.json().isObject()) {
            return time.time();
        }
        Fields nanos = time.get("nanos");
        return time.get("seconds").seconds(nanos.present() ? nanos.between(0, 999_999_999) : 0);
    }

    /** A float on the wire, left out when 0; the scheduler keeps an unsigned 32-bit number. */
    private static long priority(Fields priority) {
        return priority.present() ? Math.max(0, Math.min(MAX_PRIORITY, Math.round(priority.real()))) : 0;
    }

    private static Failure failure(Fields event) {
        boolean oomKilled = outOfMemory(event);
        Integer exitCode = null;
        for (Fields container : event.get("containerStatuses").items()) {
            oomKilled |= outOfMemory(container);
            if (exitCode == null && container.get("exitCode").whole(0) != 0) {
                exitCode = container.get("exitCode").between(Integer.MIN_VALUE, Integer.MAX_VALUE);
            }
        }
        Reason reason = hasCause(event, "3", "DeadlineExceeded") ? Reason.DEADLINE : Reason.FAILURE;
        return new Failure(reason, oomKilled, exitCode, event.get("retryable").bool(false));
    }

    private static boolean outOfMemory(Fields owner) {
        return hasCause(owner, "2", "OOM");
    }

    /** Any other cause, known or not, is a plain failure: rejecting the event would leave the job running for ever. */
    private static boolean hasCause(Fields owner, String number, String name) {
        String cause = owner.get("cause").token();
        return cause.equals(number) || cause.equalsIgnoreCase(name);
    }
}
