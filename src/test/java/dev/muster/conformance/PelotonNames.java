package dev.muster.conformance;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.input.update.Disruption;
import dev.muster.state.cluster.Reason;
import org.jspecify.annotations.Nullable;

/** Peloton's names as the vectors spell them, in Muster's terms. */
final class PelotonNames {
    private PelotonNames() {}

    /** Null for no reason. Muster has no unspecified one, and both rules treat that like a user's request. */
    static @Nullable Reason reason(JsonNode name) {
        return switch (name.asText("")) {
            case "" -> null;
            case "INVALID", "KILLED_ON_REQUEST" -> Reason.REQUEST;
            case "FAILED" -> Reason.FAILURE;
            case "KILLED_HOST_MAINTENANCE" -> Reason.MAINTENANCE;
            case "PREEMPTED_RESOURCES" -> Reason.PREEMPTION;
            case "DEADLINE_TIMEOUT_EXCEEDED" -> Reason.DEADLINE;
            case "KILLED_FOR_UPDATE" -> Reason.UPDATE;
            case "KILLED_FOR_RESTART" -> Reason.RESTART;
            case "KILLED_FOR_SLA_AWARE_RESTART" -> Reason.SLA_AWARE_RESTART;
            default -> throw new IllegalArgumentException("Unknown reason " + name);
        };
    }

    /** Null for no goal, and for the goals that neither rule looks for. */
    static Disruption.@Nullable Goal goal(JsonNode name) {
        return switch (name.asText("")) {
            case "RUNNING" -> Disruption.Goal.RUN;
            case "KILLED" -> Disruption.Goal.STOP;
            case "DELETED" -> Disruption.Goal.DELETE;
            default -> null;
        };
    }
}
