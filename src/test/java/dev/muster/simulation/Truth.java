package dev.muster.simulation;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** How each job's group really stood at the end of each second. */
final class Truth {
    /**
     * @param name its number, which twins share, or its node in a system job
     * @param cause why it does not serve, if it is wanted
     * @param since when {@code wanted} or {@code serving} last changed
     */
    record Instance(
            String name,
            boolean wanted,
            boolean serving,
            @Nullable Cause cause,
            int since) {
        boolean missing() {
            return wanted && !serving;
        }

        @Override
        public String toString() {
            return name + (missing() ? " " + cause + " since " + Story.clock(since) : wanted ? " serves" : " unwanted");
        }
    }

    /** @param surplus tasks that serve beside the instances' own, such as canaries that get live traffic */
    record Group(List<Instance> instances, int surplus) {
        int wanted() {
            return (int) instances.stream().filter(Instance::wanted).count();
        }

        int serving() {
            return (int) instances.stream().filter(Instance::serving).count() + surplus;
        }
    }

    private static final Group UNKNOWN_JOB = new Group(List.of(), 0);

    private final Map<String, NavigableMap<Integer, Group>> changes = new HashMap<>();

    void observe(Job job, int now) {
        List<Instance> instances =
                job.slots.stream().map(slot -> slot.observe(now)).toList();
        long own = instances.stream().filter(Instance::serving).count();
        Group group = new Group(
                instances, (int) (job.tasks.stream().filter(Task::serves).count() - own));
        if (!group.equals(at(job.spec.name(), now))) {
            changes.computeIfAbsent(job.spec.name(), name -> new TreeMap<>()).put(now, group);
        }
    }

    Group at(String job, int second) {
        NavigableMap<Integer, Group> timeline = changes.get(job);
        Map.Entry<Integer, Group> entry = timeline == null ? null : timeline.floorEntry(second);
        return entry == null ? UNKNOWN_JOB : entry.getValue();
    }
}
