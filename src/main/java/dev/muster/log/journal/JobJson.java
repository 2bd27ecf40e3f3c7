package dev.muster.log.journal;

import dev.muster.input.update.SchedulerText;
import dev.muster.state.cluster.Budget;
import dev.muster.state.cluster.Check;
import dev.muster.state.cluster.Checks;
import dev.muster.state.cluster.Group;
import dev.muster.state.cluster.Health;
import dev.muster.state.cluster.Job;
import dev.muster.state.cluster.Requirement;
import dev.muster.state.cluster.Task;
import dev.muster.state.cluster.UpdatePhase;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** Writes jobs and tasks in Muster's own format. A scheduler's notes are left out, since their work is done. */
final class JobJson {
    /** As many as the format reads of a percentage. */
    private static final int DECIMALS = 9;

    /** The highest count that it reads of a budget. No group is nearly as large. */
    private static final int MAX_COUNT = 999_999_999;

    private JobJson() {}

    static void job(Job job, FieldWriter out) throws IOException {
        out.job(job.id()).stamp(job.stamp(), job.deleted());
        if (job.deleted()) {
            return;
        }
        budget(job.budget(), out);
        out.set("name", job.name())
                .set("type", job.type())
                .set("status", job.status())
                .set("inferred", job.status() == null)
                .set("stopped", job.stopped())
                .keep("launcher", job.launcher())
                .count("specVersion", job.specVersion())
                .set("release", job.release())
                .objects("groups", job.groups(), JobJson::group)
                .set("gateUnlimited", job.gateUnlimited())
                .seconds("minUptime", job.minUptimeMillis())
                .keep("datacenters", job.datacenters())
                .set("pool", job.pool())
                .set("constraints", job.constraints())
                .keep("updating", job.updating())
                .set("updatingGroups", job.updatingGroups())
                .set("updateStatus", job.updateStatus())
                .set("updateWaiting", job.updatePhase() == UpdatePhase.WAITING)
                .set("updatesUnreported", job.updatePhase() == UpdatePhase.UNREPORTED)
                .set("rollout", job.rollout())
                .set("schedule", job.schedule())
                .set("required", job.required())
                .set("placementFailures", job.placementFailures())
                .set("launchIndex", job.launched())
                .set("parent", job.parent())
                .set("queue", job.queue())
                .set("priority", job.priority())
                .set("requestedPriority", job.requestedPriority())
                .set("created", job.created())
                .keep("queued", job.queued())
                .set("cancelRequested", job.cancelRequested())
                .set("outcome", job.outcome())
                .set("ended", job.ended())
                .set("baseline", job.baseline())
                .set("meta", job.meta());
    }

    private static void group(Group group, FieldWriter out) throws IOException {
        out.set("name", group.name()).keep("count", group.count());
        budget(group.budget(), out);
        out.set("constraints", group.constraints())
                .objects("requires", group.requirements(), JobJson::requirement)
                .seconds("healthyDeadline", group.healthyDeadlineMillis())
                .count("migrateMaxParallel", group.migrateMaxParallel())
                .set("resources", group.resources());
    }

    private static void requirement(Requirement requirement, FieldWriter out) throws IOException {
        out.set("kind", requirement.kind())
                .name(requirement.name())
                .keep("count", requirement.count())
                .keep("constraints", requirement.constraints());
    }

    private static void budget(@Nullable Budget budget, FieldWriter out) throws IOException {
        if (budget == null) {
            return;
        }
        String amount = BigDecimal.valueOf(Math.min(budget.amount(), MAX_COUNT))
                .setScale(DECIMALS, RoundingMode.HALF_EVEN)
                .stripTrailingZeros()
                .toPlainString();
        switch (budget.kind()) {
            case NONE -> out.set("maxUnavailable", "none");
            case COUNT -> out.set("maxUnavailable", amount);
            case PERCENT -> out.set("maxUnavailable", amount + "%");
            case KEEP_COUNT -> out.set("minAvailable", amount);
            case KEEP_PERCENT -> out.set("minAvailable", amount + "%");
        }
    }

    static void task(Task task, FieldWriter out) throws IOException {
        out.job(task.job())
                .set("task", task.id())
                .stamp(task.stamp(), task.deleted())
                .set("state", task.state())
                .set("group", task.group())
                .set("instance", task.instance())
                .set("node", task.node())
                .set("nodeName", task.nodeName())
                .set("previous", task.previous())
                .set("specVersion", task.specVersion())
                .set("goal", task.stopWanted() ? "stop" : null)
                .set("retired", task.retired())
                .set("paused", task.paused())
                .set("standby", task.standby())
                .set("notStarted", task.notStarted());
        health(task.health(), task.checks(), out);
        out.set("reason", task.reason())
                .count("restarts", task.restarts())
                .keep("processRestarts", task.processRestarts())
                .set("failedProcess", task.failedProcess())
                .set("message", task.message())
                .set("nextTry", task.nextTry())
                .set("abandoned", task.abandoned())
                .seconds("killTimeout", task.killTimeoutMillis())
                .set("exitCode", task.exitCode())
                .set("oomKilled", task.oomKilled())
                .set("created", task.created())
                .set("started", task.started())
                .set("ended", task.ended())
                .set("changed", task.changed())
                .keepSeconds("timeToServe", task.millisToServe())
                .set("returned", task.returned())
                .set("attempted", task.attempted())
                .set("devices", task.devices())
                .set("resources", task.resources())
                .set("baseline", task.baseline());
    }

    private static void health(Health health, @Nullable Checks checks, FieldWriter out) throws IOException {
        switch (health) {
            case HEALTHY, UNHEALTHY -> out.keep("healthy", health == Health.HEALTHY);
            case AWAITED -> out.set("awaitingHealth", true);
            case MAIN_DOWN -> out.set("mainDown", true);
            case UNCHECKED -> {}
        }
        if (checks != null) {
            out.objects("checks", checks.results(), JobJson::check).set("checkResults", checks.knowledge());
        }
    }

    private static void check(Check check, FieldWriter out) throws IOException {
        out.name(SchedulerText.cut(check.name()))
                .keep("readiness", check.readiness())
                .set("status", check.status());
    }
}
