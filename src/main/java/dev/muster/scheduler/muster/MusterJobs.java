package dev.muster.scheduler.muster;

import static java.util.Objects.requireNonNullElse;

import dev.muster.input.Decoded;
import dev.muster.input.Fields;
import dev.muster.input.JobMeta;
import dev.muster.input.Limits;
import dev.muster.input.Projection;
import dev.muster.input.update.Disruption;
import dev.muster.scheduler.Schedules;
import dev.muster.state.Labels;
import dev.muster.state.Stamp;
import dev.muster.state.cluster.Budget;
import dev.muster.state.cluster.Check;
import dev.muster.state.cluster.Checks;
import dev.muster.state.cluster.Constraint;
import dev.muster.state.cluster.Group;
import dev.muster.state.cluster.Health;
import dev.muster.state.cluster.Job;
import dev.muster.state.cluster.JobBuilder;
import dev.muster.state.cluster.JobId;
import dev.muster.state.cluster.JobStatus;
import dev.muster.state.cluster.JobType;
import dev.muster.state.cluster.PlacementFailure;
import dev.muster.state.cluster.PortRange;
import dev.muster.state.cluster.Reason;
import dev.muster.state.cluster.Requirement;
import dev.muster.state.cluster.Resources;
import dev.muster.state.cluster.Rollout;
import dev.muster.state.cluster.Schedule;
import dev.muster.state.cluster.Task;
import dev.muster.state.cluster.TaskState;
import dev.muster.state.cluster.UpdatePhase;
import dev.muster.state.cluster.UpdateStatus;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the updates that belong to a job. */
final class MusterJobs {
    static final Projection PROJECTION = Projection.of(
                    "namespace", "job", "name", "type", "status", "stopped", "launcher", "specVersion", "groups")
            .and(Projection.of(
                    "datacenters",
                    "pool",
                    "constraints",
                    "updating",
                    "updateWaiting",
                    "updateStatus",
                    "parent",
                    "queue"))
            .and(Projection.of("rollout", "schedule", "required", "updatingGroups", "notStarted"))
            .and(Projection.of("priority", "requestedPriority", "created", "cancelRequested", "meta"))
            .and(Projection.of("task", "state", "group", "instance", "node", "nodeName", "goal", "healthy", "reason"))
            .and(Projection.of("restarts", "exitCode", "oomKilled", "returned", "attempted", "devices"))
            .and(Projection.of("paused", "standby", "processRestarts", "failedProcess"))
            .and(Projection.of("placementFailures", "message", "nextTry", "checks", "checkResults"))
            .and(Projection.of("minUptime", "started", "resources", "previous", "abandoned", "killTimeout"))
            .and(Projection.of("gateUnlimited", "retired", "awaitingHealth", "mainDown"))
            .and(Projection.of("request", "changes"));

    private enum Goal {
        RUN,
        STOP;

        @Override
        public String toString() {
            return Labels.kebab(this);
        }
    }

    private MusterJobs() {}

    static Job job(Fields line, Stamp stamp, boolean deleted, Decoded out) {
        JobBuilder job = Job.of(jobId(line), stamp).deleted(deleted);
        if (deleted) {
            return job.build();
        }
        if (line.get("datacenters").present()) {
            job.datacenters(line.get("datacenters").list(Fields::text));
        }
        UpdateStatus updateStatus = line.get("updateStatus").oneOfOrNull(UpdateStatus.class, out);
        boolean updating = line.get("updating").bool(updateStatus != null);
        List<Group> groups = Limits.groups(line.get("groups"), MusterJobs::group);
        List<Constraint> constraints = line.get("constraints").list(MusterJobs::constraint);
        Limits.checkConstraints(line, constraints, groups);
        Instant created = line.get("created").orNull(Fields::time);
        return job.name(line.get("name").nonEmpty())
                .type(requireNonNullElse(line.get("type").oneOfOrNull(JobType.class), JobType.SERVICE))
                .status(requireNonNullElse(line.get("status").oneOfOrNull(JobStatus.class, out), JobStatus.RUNNING))
                .stopped(line.get("stopped").bool(false))
                .launcher(line.get("launcher").bool(line.get("schedule").present()))
                .schedule(line.get("schedule").orNull(schedule -> schedule(schedule, out)))
                .required(line.get("required").bool(false))
                .updatingGroups(line.get("updatingGroups").items().stream()
                        .map(Fields::id)
                        .toList())
                .rollout(line.get("rollout").orNull(MusterJobs::rollout))
                .specVersion(line.get("specVersion").whole(0))
                .groups(groups)
                .gateUnlimited(line.get("gateUnlimited").bool(false))
                .minUptimeMillis(millis(line.get("minUptime")))
                .pool(line.get("pool").nonEmpty())
                .constraints(constraints)
                .updating(updating && (updateStatus == null || updateStatus.rolling()))
                .updateStatus(updateStatus)
                .updatePhase(line.get("updateWaiting").bool(false) ? UpdatePhase.WAITING : null)
                .placementFailures(
                        line.get("placementFailures").list(PlacementFailure.MAX_PER_JOB, MusterJobs::placementFailure))
                .parent(line.get("parent").nonEmpty())
                .queue(line.get("queue").nonEmpty())
                .priority(line.get("priority").orNull(Fields::whole))
                .requestedPriority(line.get("requestedPriority").orNull(Fields::whole))
                .created(created)
                .launched(created == null ? null : created.toEpochMilli())
                .cancelRequested(line.get("cancelRequested").bool(false))
                .meta(JobMeta.read(line.get("meta"), out))
                .baseline(true)
                .build();
    }

    private static Schedule schedule(Fields schedule, Decoded out) {
        return Schedules.read(
                schedule.get("crons").items(),
                schedule.get("timeZone"),
                schedule.get("enabled").bool(true),
                out);
    }

    private static Rollout rollout(Fields rollout) {
        return new Rollout(
                rollout.get("started").orNull(Fields::time),
                rollout.get("awaitsPromotion").bool(false),
                rollout.get("failed").orNull(Fields::time),
                rollout.get("rolledBack").bool(false),
                message(rollout.get("message")));
    }

    private static Group group(Fields group) {
        return new Group(
                requireNonNullElse(group.get("name").nonEmpty(), Group.DEFAULT),
                group.get("count").present() ? group.get("count").between(0, Limits.GROUP_COUNT) : 1,
                group.get("maxUnavailable").orNull(MusterJobs::budget),
                group.get("constraints").list(MusterJobs::constraint),
                group.get("requires").list(MusterJobs::requirement),
                millis(group.get("healthyDeadline")),
                group.get("migrateMaxParallel").count(0),
                resources(group.get("resources")));
    }

    static Resources resources(Fields resources) {
        return new Resources(
                resources.get("cpu").count(0),
                resources.get("memory").count(0),
                resources.get("cores").count(0),
                resources.get("ports").list(Limits.PORTS, MusterJobs::ports));
    }

    private static String ports(Fields ports) {
        return PortRange.parse(ports.text())
                .orElseThrow(() -> ports.mustBe(PortRange.SYNTAX))
                .toString();
    }

    private static PlacementFailure placementFailure(Fields failure) {
        String message = message(failure.get("message"));
        if (message == null) {
            throw failure.get("message").mustBe("a string that is not blank");
        }
        return new PlacementFailure(groupName(failure), failure.get("node").nonEmpty(), message);
    }

    static @Nullable String message(Fields message) {
        if (message.json().isContainerNode()) {
            throw message.mustBe("a string");
        }
        return message.message();
    }

    private static Requirement requirement(Fields requirement) {
        return new Requirement(
                requirement.get("kind").oneOf(Requirement.Kind.class),
                requirement.get("name").id(),
                requirement.get("count").count(1),
                requirement.get("constraints").list(MusterJobs::constraint));
    }

    static long millis(Fields seconds) {
        double value = seconds.present() ? seconds.real() : 0;
        if (value < 0 || value > Integer.MAX_VALUE) {
            throw seconds.mustBe("between 0 and " + Integer.MAX_VALUE);
        }
        return Math.round(1000 * value);
    }

    static Budget budget(Fields budget) {
        String text = budget.token().toLowerCase(Locale.ROOT);
        return Budget.parse(text).orElseThrow(() -> budget.mustBe(Budget.SYNTAX));
    }

    private static Constraint constraint(Fields constraint) {
        return new Constraint(
                constraint.get("attribute").text(""),
                constraint.get("operator").present()
                        ? constraint.get("operator").word()
                        : "=",
                constraint.get("value").operand());
    }

    static Task task(Fields line, Stamp stamp, boolean deleted, Decoded out) {
        TaskState state = deleted && !line.get("state").present()
                ? TaskState.KILLED
                : line.get("state").oneOf(TaskState.class);
        boolean abandoned = line.get("abandoned").bool(false) && state.ended();
        return Task.of(jobId(line), line.get("task").id(), stamp, state)
                .deleted(deleted)
                .group(groupName(line))
                .instance(line.get("instance").orNull(Fields::count))
                .node(line.get("node").nonEmpty())
                .nodeName(line.get("nodeName").nonEmpty())
                .specVersion(line.get("specVersion").orNull(Fields::whole))
                .stopWanted(line.get("goal").oneOfOrNull(Goal.class, out) == Goal.STOP)
                .retired(line.get("retired").bool(false))
                .health(health(line))
                .checks(checks(line, out))
                .reason(line.get("reason").oneOfOrNull(Reason.class, out))
                .restarts(line.get("restarts").count(0))
                .processRestarts(line.get("processRestarts").orNull(MusterJobs::counts))
                .failedProcess(line.get("failedProcess").nonEmpty())
                .message(message(line.get("message")))
                .nextTry(abandoned ? null : line.get("nextTry").orNull(Fields::time))
                .abandoned(abandoned)
                .previous(line.get("previous").nonEmpty())
                .killTimeoutMillis(millis(line.get("killTimeout")))
                .paused(line.get("paused").bool(false))
                .notStarted(line.get("notStarted").bool(false))
                .standby(line.get("standby").bool(false))
                .exitCode(line.get("exitCode").orNull(f -> f.between(Integer.MIN_VALUE, Integer.MAX_VALUE)))
                .oomKilled(line.get("oomKilled").bool(false))
                .created(line.get("created").orNull(Fields::time))
                .started(line.get("started").orNull(Fields::time))
                .resources(line.get("resources").orNull(MusterJobs::resources))
                .returned(line.get("returned").bool(false))
                .attempted(line.get("attempted").bool(false))
                .devices(line.get("devices").list(Fields::id))
                .build();
    }

    private static Health health(Fields line) {
        Boolean healthy = line.get("healthy").orNull(Fields::bool);
        if (line.get("mainDown").bool(false)) {
            return Health.MAIN_DOWN;
        }
        if (healthy != null) {
            return healthy ? Health.HEALTHY : Health.UNHEALTHY;
        }
        return line.get("awaitingHealth").bool(false) ? Health.AWAITED : Health.UNCHECKED;
    }

    /** Reads a task's checks. An unrecognized status makes the results unknown without rejecting the update. */
    private static @Nullable Checks checks(Fields line, Decoded out) {
        Fields knowledge = line.get("checkResults");
        List<Check> results = new ArrayList<>();
        Checks.Knowledge known = knowledge.present()
                ? requireNonNullElse(knowledge.oneOfOrNull(Checks.Knowledge.class, out), Checks.Knowledge.UNKNOWN)
                : Checks.Knowledge.CURRENT;
        for (Fields check : line.get("checks").list(item -> item)) {
            Check.Status status = check.get("status").oneOfOrNull(Check.Status.class, out);
            if (status == null) {
                known = Checks.Knowledge.UNKNOWN;
            } else {
                results.add(
                        new Check(check.get("name").id(), check.get("readiness").bool(false), status));
            }
        }
        return results.isEmpty() && known == Checks.Knowledge.CURRENT ? null : new Checks(known, results);
    }

    private static Map<String, Integer> counts(Fields byName) {
        Map<String, Integer> counts = new HashMap<>();
        byName.forEach((name, count) -> counts.put(name, count.count()));
        return counts;
    }

    static Disruption disruption(Fields line) {
        if (!line.get("changes").present()) {
            throw line.get("changes").mustBe("a list");
        }
        List<Disruption.Change> changes = line.get("changes").list(MusterJobs::change);
        if (changes.stream().map(Disruption.Change::instance).distinct().count() < changes.size()) {
            throw line.get("changes").mustBe("a list with distinct instances");
        }
        return new Disruption(line.get("request").id(), jobId(line), groupName(line), changes, true);
    }

    /** An unknown goal or reason rejects the request, as the gate would allow a change that has none. */
    private static Disruption.Change change(Fields change) {
        return new Disruption.Change(
                change.get("instance").count(),
                change.get("goal").oneOfOrNull(Disruption.Goal.class),
                change.get("reason").oneOfOrNull(Reason.class),
                change.get("desiredTask").nonEmpty(),
                change.get("desiredSpecVersion").orNull(Fields::whole),
                change.get("specVersion").orNull(Fields::whole));
    }

    private static String groupName(Fields line) {
        return requireNonNullElse(line.get("group").nonEmpty(), Group.DEFAULT);
    }

    private static JobId jobId(Fields line) {
        return new JobId(
                requireNonNullElse(line.get("namespace").nonEmpty(), "default"),
                line.get("job").id());
    }
}
