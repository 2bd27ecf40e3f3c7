package dev.muster.rules.coverage;

import dev.muster.rules.Policy;
import dev.muster.rules.RuleContext;
import dev.muster.rules.SummaryText;
import dev.muster.rules.Verdict;
import dev.muster.rules.ViolationLifecycle;
import dev.muster.state.cluster.Group;
import dev.muster.state.cluster.JobType;
import dev.muster.state.coverage.CoveredJob;
import dev.muster.state.coverage.Placement;
import dev.muster.state.violation.Episode;
import dev.muster.state.violation.Finding;
import dev.muster.state.violation.Rule;
import dev.muster.state.violation.Subject;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Judges {@code rollout} on a system job that an update has left with no node that fits. The scheduler calls such an
 * update a success, and {@code coverage} expects the job nowhere.
 */
final class StrandingUpdates {
    private StrandingUpdates() {}

    /** The job with its new placement, before its cells are counted again. */
    static CoveredJob update(CoveredJob job, Placement after, long now) {
        Placement before = job.placement();
        boolean served = job.covered() > 0 || job.servedUntil() == now;
        boolean changed = Sites.needsDiffer(before, after);
        boolean watched = after.type() == JobType.SYSTEM && Expectation.wantsToRun(after);
        return job.edit()
                .placement(after)
                .narrowed(watched && (job.narrowed() || (served && changed)))
                .build();
    }

    static boolean stranded(CoveredJob job) {
        return job.narrowed() && job.fitting() == 0;
    }

    /** The job's episode after this instant. */
    static @Nullable Episode judge(CoveredJob job, Policy policy, RuleContext context) {
        Placement placement = job.placement();
        if (placement.stopped()) {
            return ViolationLifecycle.end(job.rollout(), context);
        }
        // by-job can have a rollout episode for this job too. The group in the subject gives this one a distinct row
        // key and label set.
        String group = placement.groups().isEmpty()
                ? Group.DEFAULT
                : placement.groups().get(0).name();
        return ViolationLifecycle.ofJob(
                        policy,
                        Rule.ROLLOUT,
                        Subject.of(placement.id()).group(group).build(),
                        placement.meta())
                .childOf(placement.parent())
                .judge(job.rollout(), Verdict.of(stranded(job), () -> finding(placement)), context);
    }

    private static Finding finding(Placement job) {
        List<String> needs = new ArrayList<>(List.of("the datacenters " + SummaryText.list(job.datacenters())));
        if (job.pool() != null) {
            needs.add("the pool " + job.pool());
        }
        job.constraints().forEach(constraint -> needs.add(Sites.text(constraint)));
        for (Group group : job.groups()) {
            group.constraints().forEach(constraint -> needs.add(Sites.text(constraint)));
            group.requirements().forEach(requirement -> needs.add(requirement.kind() + " " + requirement.name()));
        }
        return Finding.of("An update has left system job %s with no node that fits. It asks for %s."
                        .formatted(job.id(), SummaryText.cut(String.join(", ", needs))))
                .build();
    }
}
