package dev.muster.state.nomad;

import dev.muster.state.cluster.Job;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What is remembered about a job.
 *
 * @param createIndex tells one registration of an id from the next; 0 until the job itself has been seen
 * @param unjudgedGroups the groups without an update strategy, whose allocations never get a health result
 * @param deployments the latest few, newest first
 * @param taggedCanaryGroups the groups whose canaries are registered under tags of their own
 * @param evaluations those that are blocked or delayed, newest first
 * @param checkedGroups the groups that declare service checks
 * @param groups by name
 */
@RecordBuilder
public record JobNote(
        long createIndex,
        List<String> unjudgedGroups,
        List<Deployment> deployments,
        List<String> taggedCanaryGroups,
        Releases releases,
        List<Evaluation> evaluations,
        List<String> checkedGroups,
        Map<String, GroupNote> groups) {
    public static final JobNote NONE =
            new JobNote(0, List.of(), List.of(), List.of(), Releases.NONE, List.of(), List.of(), Map.of());

    public static JobNote of(@Nullable Job job) {
        return job == null || job.deleted() || job.nomadNote() == null ? NONE : job.nomadNote();
    }

    public GroupNote group(String name) {
        return groups.getOrDefault(name, GroupNote.NONE);
    }

    public JobNoteBuilder edit() {
        return JobNoteBuilder.builder(this);
    }
}
