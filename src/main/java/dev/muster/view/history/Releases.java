package dev.muster.view.history;

import static java.util.Objects.requireNonNullElse;

import dev.muster.log.read.ChangeLog;
import dev.muster.log.row.GroupStats;
import dev.muster.log.row.JobStatsRow;
import dev.muster.log.row.Row;
import dev.muster.log.row.StreamName;
import dev.muster.state.cluster.JobType;
import dev.muster.view.Display;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The changes that people make to jobs, and the course of their rolling updates. Batch work comes and goes all day, so
 * unless it is the focus only the new versions and stops of its parents and of jobs without one are listed.
 */
record Releases(Focus focus) implements RowEvents {
    @Override
    public Kind kind() {
        return Kind.RELEASE;
    }

    @Override
    public ChangeLog.Watch watch() {
        return ChangeLog.Watch.of(
                StreamName.JOB_STATS, focus.jobKeys(), "specVersion", "stopped", "updateStatus", "awaitingPromotion");
    }

    @Override
    public Optional<EventBuilder> event(@Nullable Row before, @Nullable Row after) {
        if (before instanceof JobStatsRow old && after instanceof JobStatsRow job) {
            return job.parent() == null || focus.job() != null ? change(old, job) : Optional.empty();
        }
        return Optional.ofNullable((JobStatsRow) (after != null ? after : before))
                .filter(job -> focus.job() != null || job.type() == JobType.SERVICE || job.type() == JobType.SYSTEM)
                .map(job -> event(after != null ? ADDED : "removed", job, List.of()));
    }

    private static Optional<EventBuilder> change(JobStatsRow old, JobStatsRow job) {
        if (old.stopped() != job.stopped()) {
            return Optional.of(event(job.stopped() ? "stopped" : "started", job, List.of()));
        }
        String deployment = Display.deployment(job);
        List<String> details = new ArrayList<>();
        if (deployment != null && !deployment.equals(Display.deployment(old))) {
            details.add("deployment " + deployment);
        }
        if (old.specVersion() != job.specVersion()) {
            details.addAll(scaling(old, job));
            return Optional.of(event("new-version", job, details));
        }
        return details.isEmpty() ? Optional.empty() : Optional.of(event("deployment", job, details));
    }

    private static List<String> scaling(JobStatsRow old, JobStatsRow job) {
        List<String> changes = new ArrayList<>();
        new TreeMap<>(job.groups()).forEach((name, group) -> {
            GroupStats was = old.groups().get(name);
            if (was != null && was.desired() != null && !was.desired().equals(group.desired())) {
                changes.add("%s scaled from %d to %d".formatted(name, was.desired(), group.desired()));
            }
        });
        return changes;
    }

    private static EventBuilder event(String event, JobStatsRow job, List<String> details) {
        return EventBuilder.builder()
                .event(event)
                .namespace(job.namespace())
                .job(job.job())
                .version(job.specVersion())
                .updateStatus(job.updateStatus())
                .subject(job.namespace() + "/" + requireNonNullElse(job.name(), job.job()))
                .summary(Stream.concat(Stream.of("version " + job.specVersion()), details.stream())
                        .collect(Collectors.joining(", ")));
    }
}
