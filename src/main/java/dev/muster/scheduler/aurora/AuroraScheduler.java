package dev.muster.scheduler.aurora;

import static java.util.Objects.requireNonNull;

import dev.muster.input.Decoded;
import dev.muster.input.Fields;
import dev.muster.input.Projection;
import dev.muster.input.update.JobHistory;
import dev.muster.input.update.NativeUpdate;
import dev.muster.input.update.Update;
import dev.muster.log.Json;
import dev.muster.scheduler.RunSequence;
import dev.muster.scheduler.Scheduler;
import dev.muster.state.Stamp;
import dev.muster.state.cluster.Job;
import dev.muster.state.cluster.JobBuilder;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** One webhook body per task transition. Bodies may be lost or overtake each other, and none is about a job. */
public final class AuroraScheduler implements Scheduler {
    @Override
    public String name() {
        return "aurora";
    }

    @Override
    public Projection projection() {
        return Projection.of("task", "oldState");
    }

    @Override
    public boolean recognizes(Fields line) {
        return line.get("task").json().has("assignedTask")
                || line.get("oldState").present();
    }

    @Override
    public void decode(Fields line, Decoded out) {
        AuroraBody body = AuroraBody.read(line);
        out.saw(body.task().stamp().time().truncatedTo(ChronoUnit.MILLIS));
        out.add(Update.of(new NativeUpdate(name(), body.task().job(), Json.bytes(body), List.of())));
    }

    @Override
    public void step(NativeUpdate update, JobHistory history) {
        AuroraBody body = Json.read(update.payload(), AuroraBody.class);
        describeJob(body, history);
        RunSequence.put(body.task(), history);
    }

    /** Gives the job the configuration of its most recently launched task. */
    private static void describeJob(AuroraBody body, JobHistory history) {
        Job known = history.job();
        if (known != null && known.status() != null) {
            // Only explicit job records have a status, and they take precedence over what is derived from tasks.
            return;
        }
        Instant launched = requireNonNull(body.task().created());
        Stamp stamp = new Stamp(body.rescheduled() && (known == null || !known.deleted()) ? -1 : 0, launched);
        JobBuilder job;
        if (known == null || stamp.replaces(known.stamp())) {
            job = Job.of(body.task().job(), stamp)
                    .type(body.type())
                    .budget(body.budget())
                    .minUptimeMillis(body.minUptimeMillis())
                    .baseline(true);
        } else if (known.deleted()) {
            return;
        } else {
            job = known.edit();
        }
        Instant earliest = known == null ? null : known.created();
        Job described = job.created(earliest != null && earliest.isBefore(launched) ? earliest : launched)
                .build();
        if (!described.equals(known)) {
            history.put(described);
        }
    }
}
