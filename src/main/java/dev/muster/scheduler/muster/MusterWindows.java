package dev.muster.scheduler.muster;

import dev.muster.input.Fields;
import dev.muster.input.Projection;
import dev.muster.input.Silence;
import dev.muster.state.Stamp;
import dev.muster.state.sla.Window;
import dev.muster.state.sla.WindowBuilder;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads a maintenance window. */
final class MusterWindows {
    static final Projection PROJECTION = Projection.of("id", "from", "until", "match", "matchers", "reason");

    private static final List<String> MATCHED = List.of("namespace", "job", "group");

    private MusterWindows() {}

    static Window window(Fields line, Stamp stamp, boolean deleted) {
        WindowBuilder window = Window.of(line.get("id").id(), stamp).deleted(deleted);
        if (deleted) {
            return window.build();
        }
        Instant from = line.get("from").present() ? line.get("from").time() : stamp.time();
        Instant until = line.get("until").time();
        if (until.isBefore(from)) {
            throw line.get("until").mustBe("a time that is not before from");
        }
        return window.from(from.toEpochMilli())
                .until(until.toEpochMilli())
                .match(match(line.get("match")))
                .matchers(line.get("matchers").list(Silence::matcher))
                .reason(MusterJobs.message(line.get("reason")))
                .build();
    }

    /** Unlike elsewhere, a field that is unknown or null is refused: without it the window would match more groups. */
    private static Map<String, String> match(Fields match) {
        Map<String, Fields> fields = match.entries();
        if (!match.present() || !MATCHED.containsAll(fields.keySet())) {
            throw match.mustBe("an object with no other fields than namespace, job and group");
        }
        Map<String, String> patterns = new HashMap<>();
        fields.keySet().forEach(name -> patterns.put(name, match.get(name).id()));
        return patterns;
    }
}
