package dev.muster.scheduler.muster;

import dev.muster.input.Decoded;
import dev.muster.input.Fields;
import dev.muster.input.Projection;
import dev.muster.input.update.Update;
import dev.muster.scheduler.Scheduler;
import dev.muster.state.Labels;
import dev.muster.state.Stamp;
import java.time.Instant;

/** One JSON object per update, each the whole current state of one thing. */
public final class MusterFormat implements Scheduler {
    private static final Projection PROJECTION = Projection.of("kind", "time", "version", "deleted", "complete")
            .and(MusterJobs.PROJECTION)
            .and(MusterNodes.PROJECTION)
            .and(MusterWindows.PROJECTION)
            .and(JournalLines.PROJECTION);

    private enum Kind {
        JOB,
        TASK,
        NODE,
        DEVICES,
        DISRUPTION,
        MAINTENANCE,
        HEARTBEAT;

        @Override
        public String toString() {
            return Labels.kebab(this);
        }
    }

    @Override
    public String name() {
        return "muster";
    }

    @Override
    public Projection projection() {
        return PROJECTION;
    }

    @Override
    public boolean recognizes(Fields line) {
        return line.get("kind").present();
    }

    @Override
    public void decode(Fields line, Decoded out) {
        boolean journal = JournalLines.isOne(line);
        if (journal && JournalLines.readMarker(line, out)) {
            return;
        }
        Kind kind = line.get("kind").oneOf(Kind.class);
        Instant arrival = out.arrival();
        Instant time =
                arrival == null || line.get("time").present() ? line.get("time").time() : arrival;
        Stamp stamp = new Stamp(line.get("version").whole(0), journal ? JournalLines.reportedAt(line, time) : time);
        boolean deleted = line.get("deleted").bool(false);
        boolean complete = kind == Kind.HEARTBEAT && line.get("complete").bool(false);
        Update update = switch (kind) {
            case JOB -> Update.of(MusterJobs.job(line, stamp, deleted, out));
            case TASK -> Update.of(MusterJobs.task(line, stamp, deleted, out));
            case DISRUPTION -> deleted ? null : Update.of(MusterJobs.disruption(line));
            case NODE -> Update.of(MusterNodes.node(line, stamp, deleted));
            case DEVICES -> Update.of(MusterNodes.sample(line, stamp, deleted));
            case MAINTENANCE -> Update.of(MusterWindows.window(line, stamp, deleted));
            case HEARTBEAT -> null;
        };
        if (journal && update != null) {
            update = JournalLines.complete(update, line);
        }
        // After decoding, so that a rejected line does not advance the clock.
        out.saw(time);
        if (update != null) {
            out.add(update);
        } else if (kind == Kind.HEARTBEAT) {
            out.heartbeat(time, complete);
        }
    }
}
