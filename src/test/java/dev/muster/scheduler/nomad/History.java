package dev.muster.scheduler.nomad;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.input.Decoded;
import dev.muster.input.Fields;
import dev.muster.input.update.JobHistory;
import dev.muster.input.update.NativeUpdate;
import dev.muster.input.update.Update;
import dev.muster.scheduler.LineDecoder;
import dev.muster.state.cluster.Job;
import dev.muster.state.cluster.JobId;
import dev.muster.state.cluster.Task;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One job's history in memory, to which a test applies frames and listings. */
final class History implements JobHistory {
    private static final JobId WEB = new JobId("default", "web");

    final Set<String> draining = new HashSet<>();
    Instant now = Events.START.plusSeconds(100);
    private final Map<String, Task> tasks = new HashMap<>();
    private Job job;

    History frame(long index, ObjectNode... objects) {
        return line(Events.frame(index, objects));
    }

    History line(String line) {
        Decoded decoded = new LineDecoder("nomad").decode(line.getBytes(StandardCharsets.UTF_8), null);
        assertThat(decoded.cause()).isNull();
        decoded.updates().forEach(this::apply);
        return this;
    }

    /** Applies a complete listing of the job, its deployments, its evaluations and its allocations. */
    History list(long index, ObjectNode listedJob, ObjectNode... parts) {
        JobChanges.Draft draft = new JobChanges.Draft(WEB);
        draft.job(JobSpec.read(Fields.of(listedJob), new Decoded(null)), index);
        for (ObjectNode part : parts) {
            if (part.has("TaskGroup")) {
                ObjectNode stub = part.deepCopy().without("DeploymentID");
                stub.putIfAbsent("JobVersion", listedJob.get("Version"));
                draft.add(Allocation.read(Fields.of(stub), index));
            } else if (part.has("TriggeredBy")) {
                draft.add(EvaluationReader.read(Fields.of(part), index));
            } else {
                draft.add(DeploymentReader.read(Fields.of(part), index));
            }
        }
        apply(draft.listing(index).toUpdate());
        return this;
    }

    private void apply(Update update) {
        NativeUpdate asking = update.nativeUpdate();
        List<String> drained =
                asking.drainingNodes().stream().filter(draining::contains).toList();
        now = now.plusSeconds(1);
        new NomadScheduler().step(new NativeUpdate(asking.format(), asking.job(), asking.payload(), drained), this);
    }

    @Override
    public Instant now() {
        return now;
    }

    @Override
    public Instant horizon() {
        return now.minus(Duration.ofHours(24));
    }

    @Override
    public Job job() {
        return job;
    }

    @Override
    public Task task(String id) {
        return tasks.get(id);
    }

    @Override
    public List<String> taskIds() {
        return tasks.values().stream()
                .filter(task -> !task.deleted())
                .map(Task::id)
                .toList();
    }

    @Override
    public List<Task> openTasks(String group, int instance) {
        throw new AssertionError("Nomad's step has no need of open tasks");
    }

    @Override
    public void put(Job report) {
        job = job == null || report.stamp().replaces(job.stamp()) ? report : job;
    }

    @Override
    public void put(Task report) {
        tasks.merge(report.id(), report, (known, next) -> next.stamp().replaces(known.stamp()) ? next : known);
    }
}
