package dev.muster.scheduler.nomad.live;

import dev.muster.input.BadInput;
import dev.muster.input.Fields;
import dev.muster.input.Projection;
import dev.muster.state.cluster.Check;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Asks for the results of the checks that Nomad runs itself. No event tells of them, and each call is for one allocation. */
record NomadCheckPoller(
        int callsPerSecond,
        Failover failover,
        CheckSchedule schedule,
        Batch.Sink batches,
        Consumer<NomadFetcher.Step> background) {
    private static final Duration TIMEOUT = Duration.ofSeconds(5);

    /** The parser skips {@code Output}, which is the application's own text. */
    private static final Projection RESULTS =
            Projection.mapOf(Projection.of("Task", "Check", "Mode", "Status", "Timestamp"));

    /** Makes the calls that are due, no faster than the rate. */
    void pollDue() throws InterruptedException {
        while (true) {
            CheckTarget target = schedule.next(System.nanoTime());
            if (target != null) {
                background.accept(() -> poll(target));
            } else if (!schedule.calling()) {
                return;
            }
            TimeUnit.NANOSECONDS.sleep(TimeUnit.SECONDS.toNanos(1) / callsPerSecond);
        }
    }

    private void poll(CheckTarget target) throws InterruptedException {
        try {
            CheckResult result =
                    read(target, failover.call(api -> api.checks(target.job.namespace(), target.allocation, TIMEOUT)));
            batches.put(new Batch.CheckResults(List.of(result)));
            boolean allPass = result.checks().stream().allMatch(check -> check.status() == Check.Status.PASSING);
            schedule.answered(target, allPass, System.nanoTime());
        } catch (NomadException e) {
            batches.put(new Batch.CheckResults(schedule.unanswered(target, System.nanoTime()).stream()
                    .map(each -> CheckResult.unknown(each, e.problem()))
                    .toList()));
        }
    }

    static CheckResult read(CheckTarget target, byte @Nullable [] answer) {
        if (answer == null) {
            return CheckResult.unknown(target, "Nomad does not find the allocation");
        }
        try {
            Fields results = Fields.parse(answer, RESULTS);
            if (results.json().isMissingNode()) {
                throw new BadInput("it is empty");
            }
            List<Check> checks = new ArrayList<>();
            List<String> shortLived = target.declared == null ? List.of() : target.declared.shortLived();
            results.forEach((id, check) -> {
                if (!shortLived.contains(check.get("Task").prose())) {
                    checks.add(new Check(
                            check.get("Check").prose(), check.get("Mode").is("readiness"), status(target, check)));
                }
            });
            return CheckResult.of(target, checks);
        } catch (BadInput e) {
            return CheckResult.unknown(target, "Nomad's answer about checks cannot be read");
        }
    }

    /**
     * A result from before the task's start is of its previous run, so it counts as awaited. Both times are from the
     * node's clock.
     */
    private static Check.Status status(CheckTarget target, Fields check) {
        if (target.started != null && check.get("Timestamp").whole(Long.MAX_VALUE) < target.started.getEpochSecond()) {
            return Check.Status.AWAITED;
        }
        return switch (check.get("Status").word()) {
            case "success" -> Check.Status.PASSING;
            case "failure" -> Check.Status.FAILING;
            case "pending" -> Check.Status.AWAITED;
            default -> throw check.get("Status").mustBe("success, failure or pending");
        };
    }
}
