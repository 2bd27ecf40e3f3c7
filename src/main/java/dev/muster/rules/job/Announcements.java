package dev.muster.rules.job;

import static java.util.Objects.requireNonNullElse;

import dev.muster.log.row.StreamName;
import dev.muster.rules.Counts;
import dev.muster.rules.coverage.NodeSpecs;
import dev.muster.state.cluster.Job;
import dev.muster.state.cluster.Schedule;
import dev.muster.state.coverage.CoverageEvent;
import dev.muster.state.coverage.CoverageEventBuilder;
import dev.muster.state.coverage.Placement;
import dev.muster.state.parent.ParentEvent;
import dev.muster.state.parent.ParentEventBuilder;
import dev.muster.state.parent.ScheduleEventBuilder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Tells the later stages what they need of a job's definition, whenever that changes. */
record Announcements(JobState jobState) {
    /** Tells {@code by-parent} and {@code schedules} of a record that is about to replace the stored one. */
    void notifyParents(@Nullable Job record) {
        Job before = jobState.job();
        Job after = JobTables.effective(jobState.id, record);
        Map<String, String> meta = record == null ? jobState.meta() : record.meta();
        ParentEvent.Standing standing = standing(record);
        boolean launchesOn = standing == ParentEvent.Standing.LAUNCHING || standing == ParentEvent.Standing.PLAIN;
        if (standing != standing(jobState.record())
                || !Objects.equals(before.schedule(), after.schedule())
                || (after.launcher() && !Objects.equals(before.parent(), after.parent()))
                || (launchesOn && !meta.equals(jobState.meta()))) {
            jobState.context.send(ParentEventBuilder.builder()
                    .clock(jobState.now())
                    .parent(jobState.id)
                    .standing(requireNonNullElse(standing, ParentEvent.Standing.WITHDRAWN))
                    .schedule(after.schedule())
                    .meta(meta)
                    .grandparent(after.parent())
                    .build());
        }
        if (scheduled(jobState.record()) != scheduled(record)) {
            jobState.context.send(ScheduleEventBuilder.builder()
                    .clock(jobState.now())
                    .parent(jobState.id)
                    .scheduled(scheduled(record))
                    .build());
        }
    }

    /** Tells {@code coverage} of the stored record, given the placement that it was last told. */
    void notifyCoverage(@Nullable Placement before) {
        notifyReferences();
        Placement placement = placement();
        if (!Objects.equals(before, placement)) {
            jobState.context.send(CoverageEvent.ofJob(
                    jobState.now(), jobState.id, placement, jobState.context.lastRemoval(StreamName.CLIENT_STATUS)));
        }
    }

    /** Tells {@code coverage} which node attributes the job names. A batch child names only those of its parent. */
    void notifyReferences() {
        Job job = jobState.job();
        boolean child = job.parent() != null && !job.type().perNode();
        List<String> names = job.status() == null || child ? List.of() : NodeSpecs.referencedBy(job);
        if (!names.equals(jobState.tally.nodeAttributes)) {
            Map<String, Integer> changes = new HashMap<>();
            jobState.tally.nodeAttributes.forEach(name -> Counts.add(changes, name, -1));
            names.forEach(name -> Counts.add(changes, name, 1));
            jobState.tally.nodeAttributes = names;
            jobState.context.send(CoverageEventBuilder.builder()
                    .clock(jobState.now())
                    .references(changes)
                    .build());
        }
    }

    @Nullable
    Placement placement() {
        return jobState.job().type().perNode() ? Placement.of(jobState.job(), jobState.tally.firstReported) : null;
    }

    /** The job's state as a parent; null if it has no record, or is itself a child without a schedule. */
    private static ParentEvent.@Nullable Standing standing(@Nullable Job job) {
        if (job == null || (job.parent() != null && job.schedule() == null)) {
            return null;
        }
        if (job.deleted() || job.stopped()) {
            return ParentEvent.Standing.WITHDRAWN;
        }
        return job.launcher() ? ParentEvent.Standing.LAUNCHING : ParentEvent.Standing.PLAIN;
    }

    private static boolean scheduled(@Nullable Job job) {
        Schedule schedule = job == null ? null : job.schedule();
        return schedule != null && schedule.enabled() && standing(job) == ParentEvent.Standing.LAUNCHING;
    }
}
