package dev.muster.scheduler.armada;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.input.BadInput;
import dev.muster.input.Decoded;
import dev.muster.input.EnumNames;
import dev.muster.input.Fields;
import dev.muster.input.Projection;
import dev.muster.input.update.JobHistory;
import dev.muster.input.update.NativeUpdate;
import dev.muster.input.update.Update;
import dev.muster.log.Json;
import dev.muster.scheduler.Scheduler;
import dev.muster.state.cluster.JobId;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** One event of a job set per line. Events are changes, not whole states, so {@link ArmadaJob} adds them up. */
public final class ArmadaScheduler implements Scheduler {
    /** Events that only advance the clock. */
    private static final Set<String> TIME_ONLY = Set.of("preempting", "utilisation", "ingressinfo");

    @Override
    public String name() {
        return "armada";
    }

    @Override
    public Projection projection() {
        return Projection.of("result", "error");
    }

    @Override
    public boolean recognizes(Fields line) {
        JsonNode error = line.get("error").json();
        return line.get("result").json().has("message") || error.has("grpc_code") || error.has("http_code");
    }

    @Override
    public void decode(Fields line, Decoded out) {
        if (line.get("error").present()) {
            JsonNode code = line.get("error").json().path("http_code");
            throw new BadInput("Armada ended the stream with an error"
                    + (code.isIntegralNumber() && code.canConvertToInt() ? ", HTTP " + code.intValue() : ""));
        }
        Fields result = line.get("result");
        Fields message = result.get("message");
        if (!message.present()) {
            throw message.mustBe("a JSON object");
        }
        // Servers differ in their kinds of event, so an unknown one is no fault.
        message.forEach((name, value) -> {
            ArmadaEvent.Kind kind = EnumNames.find(ArmadaEvent.Kind.class, name);
            if (value.present() && kind != null) {
                decode(result.get("id"), kind, message.get(name), out);
            } else if (value.present() && TIME_ONLY.contains(name.toLowerCase(Locale.ROOT))) {
                out.saw(ArmadaEvent.time(message.get(name).get("created")));
            }
        });
    }

    private void decode(Fields id, ArmadaEvent.Kind kind, Fields body, Decoded out) {
        JobId job = new JobId(body.get("queue").id(), body.get("jobId").id());
        ArmadaEvent event = ArmadaEvent.read(id, kind, body);
        out.saw(event.time());
        out.add(Update.of(new NativeUpdate(name(), job, Json.bytes(event), List.of())));
    }

    @Override
    public void step(NativeUpdate update, JobHistory history) {
        ArmadaJob.apply(update.job(), Json.read(update.payload(), ArmadaEvent.class), history);
    }
}
