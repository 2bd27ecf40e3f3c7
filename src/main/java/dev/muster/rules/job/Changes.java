package dev.muster.rules.job;

import dev.muster.log.row.StreamName;
import dev.muster.rules.job.violation.BatchFailedRule;
import dev.muster.state.cluster.Job;
import dev.muster.state.cluster.JobId;
import dev.muster.state.cluster.JobType;
import dev.muster.state.cluster.Outcome;
import dev.muster.state.coverage.SystemJobEvent;
import dev.muster.state.coverage.SystemJobEventBuilder;
import dev.muster.state.parent.Child;
import dev.muster.state.parent.ParentEventBuilder;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Completes a change of a job: stores the modified presences, marks the rows dirty, and sends events downstream. */
final class Changes {
    private Changes() {}

    static void publish(JobState jobState) {
        publishPart(jobState);
        notifyParent(jobState);
    }

    /** Leaves out the parent, which would keep the outcome of a child that has lost its tasks and is about to go too. */
    static void publishPart(JobState jobState) {
        publishPresences(jobState);
        jobState.dirtyRows.markStats();
    }

    static void publishPresences(JobState jobState) {
        jobState.touched.forEach((node, presence) -> {
            jobState.tables.presences().set(node, presence.isEmpty() ? null : presence);
            if (jobState.tally.covered) {
                jobState.context.send(SystemJobEventBuilder.builder()
                        .clock(jobState.now())
                        .job(jobState.id)
                        .kind(SystemJobEvent.Kind.PRESENCE)
                        .lastRemoval(jobState.context.lastRemoval(StreamName.CLIENT_STATUS))
                        .nodeId(node)
                        .presence(presence)
                        .build());
            } else {
                jobState.dirtyRows.markNode(node);
            }
        });
        jobState.touched.clear();
    }

    private static void notifyParent(JobState jobState) {
        Child before = jobState.tally.child;
        Child after = child(jobState);
        if (Objects.equals(before, after)) {
            return;
        }
        if (before != null && (after == null || !after.parent().equals(before.parent()))) {
            send(jobState, before.parent(), null);
        }
        if (after != null) {
            send(jobState, after.parent(), after);
        }
        jobState.tally.child = after;
    }

    private static @Nullable Child child(JobState jobState) {
        Job job = jobState.job();
        if (job.parent() == null || !jobState.exists()) {
            return null;
        }
        Outcome outcome = jobState.outcome();
        return new Child(
                job.parent(),
                jobState.tally.placed > 0,
                job.created(),
                outcome,
                outcome == null ? null : jobState.ended(),
                job.type() == JobType.BATCH,
                outcome == Outcome.FAILED ? failure(jobState) : null,
                job.meta());
    }

    /** Reuses the text that was last sent to the parent, since computing it scans all instances. */
    private static String failure(JobState jobState) {
        Child told = jobState.tally.child;
        return told != null && told.failure() != null ? told.failure() : BatchFailedRule.howItFailed(jobState);
    }

    private static void send(JobState jobState, String parent, @Nullable Child child) {
        jobState.context.send(ParentEventBuilder.builder()
                .clock(jobState.now())
                .parent(new JobId(jobState.id.namespace(), parent))
                .childId(jobState.id.job())
                .child(child)
                .build());
    }
}
