package dev.muster.simulation;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** How each job's group really stood at the end of each second. */
final class Truth {
    /** Why a node lacks a system job that is not expected there. */
    enum Absence {
        DRAINED,
        SHUT_DOWN,
        LOST
    }

    /**
     * @param name its number, which twins share, or its node in a system job
     * @param cause why it does not serve, if it is wanted
     * @param absence null unless it is a system job's, is not wanted and does not serve
     * @param since when {@code wanted} or {@code serving} last changed
     */
    record Instance(
            String name,
            boolean wanted,
            boolean serving,
            @Nullable Cause cause,
            int since,
            int wantedSince,
            @Nullable Absence absence) {
        boolean missing() {
            return wanted && !serving;
        }

        @Override
        public String toString() {
            if (missing()) {
                return name + " " + cause + " since " + Story.clock(since);
            }
            return name + " " + (wanted ? "serves" : Objects.toString(absence, "unwanted"));
        }
    }

    /**
     * @param surplus tasks that serve beside the instances' own, such as canaries that get live traffic
     * @param wantedSince when it last went from wanting no instance to wanting some
     * @param servedUntil the second after the last in which something served: 0 if nothing ever did, and {@link
     *     Cluster#NEVER} if something does
     * @param secondsToServe how long its last task took to serve
     */
    record Group(
            List<Instance> instances,
            int surplus,
            int wantedSince,
            int servedUntil,
            @Nullable Integer secondsToServe) {
        int count(Predicate<Instance> which) {
            return (int) instances.stream().filter(which).count();
        }

        int wanted() {
            return count(Instance::wanted);
        }

        int serving() {
            return count(Instance::serving) + surplus;
        }
    }

    private static final Group UNKNOWN_JOB = new Group(List.of(), 0, 0, 0, null);

    private final Map<String, NavigableMap<Integer, Group>> changes = new HashMap<>();

    void observe(Job job, int now) {
        List<Instance> instances =
                job.slots.stream().map(slot -> slot.observe(now)).toList();
        Group before = at(job.spec.name(), now);
        int serving = job.serving();
        Group group = new Group(
                instances,
                serving - (int) instances.stream().filter(Instance::serving).count(),
                before.wanted() == 0 && instances.stream().anyMatch(Instance::wanted) ? now : before.wantedSince(),
                serving > 0 ? Cluster.NEVER : Math.min(now, before.servedUntil()),
                job.secondsToServe);
        if (!group.equals(before)) {
            changes.computeIfAbsent(job.spec.name(), name -> new TreeMap<>()).put(now, group);
        }
    }

    Group at(String job, int second) {
        NavigableMap<Integer, Group> timeline = changes.get(job);
        Map.Entry<Integer, Group> entry = timeline == null ? null : timeline.floorEntry(second);
        return entry == null ? UNKNOWN_JOB : entry.getValue();
    }
}
