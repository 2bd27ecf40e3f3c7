package dev.muster.rules.node;

import dev.muster.rules.Counts;
import dev.muster.rules.TextOrder;
import dev.muster.state.node.JobCount;
import dev.muster.state.node.NodeTally;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The jobs that are active on a node. */
final class NodeJobs {
    private static final Comparator<JobCount> ORDER =
            (one, other) -> TextOrder.CODE_POINTS.compare(one.job(), other.job());

    private NodeJobs() {}

    static void count(NodeTally tally, String job, int change) {
        JobCount changed = new JobCount(job, change);
        int at = Collections.binarySearch(tally.jobs, changed, ORDER);
        if (at < 0) {
            tally.jobs.add(-at - 1, changed);
        } else if (tally.jobs.get(at).tasks() + change == 0) {
            tally.jobs.remove(at);
        } else {
            tally.jobs.set(at, new JobCount(job, tally.jobs.get(at).tasks() + change));
        }
        Counts.add(tally.unjudged, job, change);
    }

    static int tasks(NodeTally tally) {
        int tasks = 0;
        for (JobCount count : tally.jobs) {
            tasks += count.tasks();
        }
        return tasks;
    }

    static List<String> names(NodeTally tally) {
        List<String> names = new ArrayList<>(tally.jobs.size());
        for (JobCount count : tally.jobs) {
            names.add(count.job());
        }
        return names;
    }

    static List<String> namesWhenJudged(NodeTally tally) {
        Map<String, Integer> counts = new TreeMap<>(TextOrder.CODE_POINTS);
        tally.jobs.forEach(count -> counts.put(count.job(), count.tasks()));
        tally.unjudged.forEach((job, change) -> Counts.add(counts, job, -change));
        return List.copyOf(counts.keySet());
    }
}
