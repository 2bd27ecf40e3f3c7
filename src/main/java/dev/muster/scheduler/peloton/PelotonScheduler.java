package dev.muster.scheduler.peloton;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.input.BadInput;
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
import dev.muster.state.cluster.Group;
import dev.muster.state.cluster.Job;
import dev.muster.state.cluster.JobId;
import dev.muster.state.cluster.Reason;
import dev.muster.state.cluster.Task;
import dev.muster.state.cluster.TaskState;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One response of the pod watch or the job watch per line, or of the two lists that give their starting state. */
public final class PelotonScheduler implements Scheduler {
    private static final List<String> FIELDS =
            List.of("watch_id", "pods", "pods_not_found", "stateless_jobs", "stateless_jobs_not_found");

    /** The payload of a {@link NativeUpdate}: a change that needs the job's state. Exactly one field is set. */
    private record Change(
            @Nullable Task run,
            @Nullable Integer missingPod,
            @Nullable Long deletedAtVersion) {}

    @Override
    public String name() {
        return "peloton";
    }

    @Override
    public Projection projection() {
        return Proto.projection(FIELDS).and(Projection.of("jobs", "events"));
    }

    @Override
    public boolean recognizes(Fields line) {
        Proto response = new Proto(line);
        return FIELDS.stream().anyMatch(field -> response.get(field).present())
                || firstHas(line.get("jobs"), "job_id")
                || firstHas(line.get("events"), "pod_id");
    }

    private static boolean firstHas(Fields list, String field) {
        JsonNode first = list.json().path(0);
        return first.isObject() && new Proto(Fields.of(first)).get(field).present();
    }

    @Override
    public void decode(Fields line, Decoded out) {
        if (firstHas(line.get("events"), "pod_id")) {
            throw new BadInput("pod events lack the reasons for stops; send the responses of Peloton's watch API");
        }
        if (!recognizes(line)) {
            throw line.mustBe("a response of Peloton's watch API");
        }
        Proto response = new Proto(line);
        boolean listed = !response.get("watch_id").present();
        each(response.get("stateless_jobs"), out, summary -> job(summary, out));
        each(response.get("jobs"), out, summary -> job(summary, out));
        each(response.get("pods"), out, pod -> {
            if (PelotonPods.isBatch(pod)) {
                return;
            }
            Task run =
                    PelotonPods.run(pod, out.arrival()).edit().baseline(listed).build();
            out.saw(run.stamp().time());
            add(run.job(), new Change(run, null, null), out);
        });
        each(response.get("pods_not_found"), out, pod -> {
            PelotonPods.Name name = PelotonPods.Name.read(pod);
            add(name.job(), new Change(null, name.instance(), null), out);
        });
        each(
                response.get("stateless_jobs_not_found"),
                out,
                job -> add(PelotonJobs.id(job.wrapped().id()), new Change(null, null, 0L), out));
    }

    private static void each(Proto list, Decoded out, Consumer<Proto> read) {
        out.attempt(() -> list.items().forEach(item -> out.attempt(() -> read.accept(item))));
    }

    private void job(Proto summary, Decoded out) {
        Job job = PelotonJobs.job(summary, out.arrival());
        out.saw(job.stamp().time());
        if (job.deleted()) {
            add(job.id(), new Change(null, null, job.stamp().version()), out);
        } else {
            out.add(Update.of(job));
        }
    }

    private void add(JobId job, Change change, Decoded out) {
        out.add(Update.of(new NativeUpdate(name(), job, Json.bytes(change), List.of())));
    }

    @Override
    public void step(NativeUpdate update, JobHistory history) {
        Change change = Json.read(update.payload(), Change.class);
        if (change.run() != null) {
            RunSequence.put(change.run(), history);
        } else if (change.missingPod() != null) {
            // Not marked as retired: the instance counts as unavailable while the job's count includes it.
            for (Task run : history.openTasks(Group.DEFAULT, change.missingPod())) {
                history.put(run.edit()
                        .state(TaskState.KILLED)
                        .reason(Reason.REQUEST)
                        .ended(history.now())
                        .build());
            }
        } else {
            deleteJob(update.job(), requireNonNull(change.deletedAtVersion()), history);
        }
    }

    /** A deletion has no time of its own, and must come after the last report of the job and of each pod. */
    private static void deleteJob(JobId id, long version, JobHistory history) {
        // The last nanosecond of the clock's millisecond, since pods' stamps have nanosecond precision.
        Stamp stamp = new Stamp(version, history.now().plusMillis(1).minusNanos(1));
        Job known = history.job();
        if (known != null && !stamp.replaces(known.stamp())) {
            stamp = new Stamp(
                    known.stamp().version(),
                    Collections.max(List.of(stamp.time(), known.stamp().time())));
        }
        history.put(Job.of(id, stamp).deleted(true).build());
    }
}
