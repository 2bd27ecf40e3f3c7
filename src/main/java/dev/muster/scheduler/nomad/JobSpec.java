package dev.muster.scheduler.nomad;

import dev.muster.input.BadInput;
import dev.muster.input.Decoded;
import dev.muster.input.Fields;
import dev.muster.input.JobMeta;
import dev.muster.input.Limits;
import dev.muster.input.Projection;
import dev.muster.scheduler.Schedules;
import dev.muster.state.cluster.Budget;
import dev.muster.state.cluster.Constraint;
import dev.muster.state.cluster.Group;
import dev.muster.state.cluster.JobStatus;
import dev.muster.state.cluster.JobType;
import dev.muster.state.cluster.Schedule;
import dev.muster.state.nomad.GroupNote;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the rules need of a Nomad job.
 *
 * @param unjudgedGroups the groups without an update strategy, whose allocations never get a health result
 * @param launchIndex the index at which its present version was registered
 * @param content a checksum of what its tasks run, which tells a release from a change of count
 * @param csiVolumes those that its groups mount. The groups require any CSI plugin until a live source says which
 * @param taggedCanaryGroups the groups of a service whose canaries are registered under tags of their own
 */
@RecordBuilder
public record JobSpec(
        long createIndex,
        long modifyIndex,
        long launchIndex,
        long specVersion,
        @Nullable String name,
        JobType type,
        JobStatus status,
        boolean stopped,
        boolean launcher,
        List<Group> groups,
        List<String> unjudgedGroups,
        List<String> taggedCanaryGroups,
        Map<String, GroupNote> groupNotes,
        List<CsiVolume> csiVolumes,
        List<GroupChecks> checks,
        @Nullable Budget budget,
        List<String> datacenters,
        @Nullable String pool,
        List<Constraint> constraints,
        @Nullable String parent,
        @Nullable Instant submitted,
        @Nullable Schedule schedule,
        boolean required,
        long content,
        Map<String, String> meta) {
    private static final Duration DEFAULT_HEALTHY_DEADLINE = Duration.ofMinutes(5);

    private static final Projection META = Projection.of("muster_max_unavailable", "muster_required");
    private static final Projection SERVICE = Projection.of("CanaryTags").and(GroupChecks.SERVICE);
    private static final Projection GROUP = Projection.of("Name", "Count", "Constraints", "ReschedulePolicy")
            .and(GroupRequirements.GROUP)
            .with("Meta", META)
            .with("Update", Projection.of("MaxParallel", "HealthyDeadline", "HealthCheck"))
            .with("Migrate", Projection.of("MaxParallel", "HealthCheck", "HealthyDeadline"))
            .with("Services", SERVICE)
            .with(
                    "Tasks",
                    Projection.of("Constraints", "Name", "KillTimeout")
                            .and(ReleaseTracker.TASK)
                            .and(GroupRequirements.TASK)
                            .and(GroupChecks.TASK)
                            .with("Services", SERVICE));
    static final Projection PROJECTION = Projection.of(
                    "Namespace", "ID", "Name", "Type", "Status", "Stop", "Version", "ParentID")
            .and(Projection.of(
                    "CreateIndex",
                    "ModifyIndex",
                    "JobModifyIndex",
                    "SubmitTime",
                    "Datacenters",
                    "NodePool",
                    "Constraints"))
            .and(Projection.of("Periodic", "ParameterizedJob", "Dispatched", "Meta"))
            .with("TaskGroups", GROUP);

    /** Reads a whole job. A bad budget is rejected in {@code out}, and the job counts without it. */
    public static JobSpec read(Fields job, Decoded out) {
        List<Group> groups = Limits.groups(job.get("TaskGroups"), group -> group(group, out));
        List<Constraint> constraints = constraints(job);
        Limits.checkConstraints(job, constraints, groups);
        List<String> datacenters = job.get("Datacenters").list(Fields::text);
        String name = job.get("Name").nonEmpty();
        String pool = job.get("NodePool").nonEmpty();
        return JobSpecBuilder.builder()
                .createIndex(job.get("CreateIndex").whole(0))
                .modifyIndex(job.get("ModifyIndex").whole(0))
                .launchIndex(Math.max(
                        job.get("CreateIndex").whole(0),
                        job.get("JobModifyIndex").whole(0)))
                .specVersion(job.get("Version").whole(0))
                .name(job.get("ID").id().equals(name) ? null : name)
                .type(job.get("Type").oneOf(JobType.class))
                .status(job.get("Status").oneOf(JobStatus.class, JobStatus.RUNNING))
                .stopped(job.get("Stop").bool(false))
                .launcher(launches(job))
                .groups(groups)
                .unjudgedGroups(groupNames(
                        job, group -> group.get("Update").get("MaxParallel").whole(0) == 0))
                .taggedCanaryGroups(groupNames(job, group -> job.get("Type").is("service") && tagsCanaries(group)))
                .groupNotes(groupNotes(job))
                .csiVolumes(CsiVolume.read(job))
                .checks(GroupChecks.read(job))
                .budget(budget(job, out))
                .datacenters(datacenters.isEmpty() ? List.of("*") : datacenters)
                .pool("all".equals(pool) ? null : pool)
                .constraints(constraints)
                .parent(job.get("ParentID").nonEmpty())
                .submitted(job.get("SubmitTime").nanos())
                .schedule(dispatches(job) ? null : job.get("Periodic").orNull(periodic -> schedule(periodic, out)))
                .required(required(job.get("Meta").get("muster_required"), out))
                .content(ReleaseTracker.checksum(job))
                .meta(JobMeta.read(job.get("Meta"), out))
                .build();
    }

    boolean ended() {
        return stopped || (type.runsToCompletion() && status == JobStatus.DEAD);
    }

    /** A dispatched child keeps its parent's parameters, and launches children of its own only if it is periodic. */
    private static boolean launches(Fields job) {
        return job.get("Periodic").present() || dispatches(job);
    }

    /** Whether it is a parameterized parent. Its schedule applies only to the children that it dispatches. */
    private static boolean dispatches(Fields job) {
        return job.get("ParameterizedJob").present() && !job.get("Dispatched").bool(false);
    }

    private static Schedule schedule(Fields periodic, Decoded out) {
        Fields single = periodic.get("Spec");
        List<Fields> crons = single.nonEmpty() == null ? periodic.get("Specs").items() : List.of(single);
        return Schedules.read(
                crons, periodic.get("TimeZone"), periodic.get("Enabled").bool(true), out);
    }

    private static boolean required(Fields text, Decoded out) {
        try {
            return text.bool(false);
        } catch (BadInput e) {
            out.reject(e.getMessage());
            return false;
        }
    }

    private static Group group(Fields group, Decoded out) {
        Set<Constraint> constraints = new LinkedHashSet<>(constraints(group));
        group.get("Tasks").items().forEach(task -> constraints.addAll(constraints(task)));
        return new Group(
                group.get("Name").id(),
                group.get("Count").between(0, Limits.GROUP_COUNT),
                budget(group, out),
                List.copyOf(constraints),
                GroupRequirements.read(group),
                millis(group.get("Update").get("HealthyDeadline")),
                (int) Math.max(
                        0, Math.min(group.get("Migrate").get("MaxParallel").whole(0), Limits.GROUP_COUNT)),
                ResourceSums.ofGroup(group));
    }

    private static Map<String, GroupNote> groupNotes(Fields job) {
        Map<String, GroupNote> notes = new HashMap<>();
        for (Fields group : job.get("TaskGroups").items()) {
            Map<String, Long> killTimeouts = new HashMap<>();
            for (Fields task : group.get("Tasks").items()) {
                killTimeouts.put(task.get("Name").text(""), millis(task.get("KillTimeout")));
            }
            long verdictDeadline = job.get("Type").is("service") ? verdictDeadlineMillis(group.get("Migrate")) : 0;
            notes.put(group.get("Name").id(), new GroupNote(Rescheduling.policy(group), killTimeouts, verdictDeadline));
        }
        return notes;
    }

    private static long verdictDeadlineMillis(Fields migrate) {
        if (!migrate.present() || migrate.get("HealthCheck").is("task_states")) {
            return 0;
        }
        Fields deadline = migrate.get("HealthyDeadline");
        return deadline.present() ? millis(deadline) : DEFAULT_HEALTHY_DEADLINE.toMillis();
    }

    private static long millis(Fields nanos) {
        return Math.max(0, Duration.ofNanos(nanos.whole(0)).toMillis());
    }

    private static List<String> groupNames(Fields job, Predicate<Fields> filter) {
        return job.get("TaskGroups").items().stream()
                .filter(filter)
                .map(group -> group.get("Name").id())
                .toList();
    }

    private static boolean tagsCanaries(Fields group) {
        return Stream.concat(Stream.of(group), group.get("Tasks").items().stream())
                .flatMap(owner -> owner.get("Services").items().stream())
                .anyMatch(service -> !service.get("CanaryTags").items().isEmpty());
    }

    static List<Constraint> constraints(Fields owner) {
        return owner.get("Constraints")
                .list(constraint -> new Constraint(
                        constraint.get("LTarget").text(""),
                        constraint.get("Operand").present()
                                ? constraint.get("Operand").word()
                                : "=",
                        constraint.get("RTarget").operand()));
    }

    private static @Nullable Budget budget(Fields owner, Decoded out) {
        Fields text = owner.get("Meta").get("muster_max_unavailable");
        if (!text.present()) {
            return null;
        }
        Optional<Budget> budget = Budget.parse(text.token().toLowerCase(Locale.ROOT));
        if (budget.isEmpty()) {
            out.reject(text.mustBe(Budget.SYNTAX).getMessage());
        }
        return budget.orElse(null);
    }
}
