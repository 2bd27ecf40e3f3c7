package dev.muster.simulation;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What never changes about a job. It has one group.
 *
 * @param nodes those that fit it
 * @param budget its {@code maxUnavailable}, as a user writes it; null if it sets none
 * @param drainPace how many of its instances a paced drain moves at a time
 * @param canaryTags whether its canaries get no live traffic until they are promoted
 * @param twoProcesses whether a task has a second main process, which outlives a crash of the first
 * @param twins whether the scheduler now and then gives a new instance a number that is in use
 */
record JobSpec(
        String name,
        Type type,
        List<String> nodes,
        @Nullable String budget,
        boolean required,
        int maxParallel,
        int drainPace,
        int healthyDeadline,
        int canaries,
        boolean canaryTags,
        boolean twoProcesses,
        boolean twins,
        Readiness readiness) {
    static final String GROUP = "app";

    enum Type {
        SERVICE,
        SYSTEM,
        BATCH
    }

    /** What its readiness check does. */
    enum Readiness {
        NONE,
        /** One task passes it, and the others stand by. */
        LEADER,
        /** It takes single tasks out of the load balancer. */
        PER_INSTANCE
    }

    static JobSpec service(String name, Dice dice, boolean mayHaveChecks) {
        int canaries = dice.pick(List.of(0, 0, 0, 1, 2));
        return new JobSpec(
                name,
                Type.SERVICE,
                Simulation.NODES,
                dice.pick(List.of("0", "0", "1", "1", "2", "3", "9", "25%", "25%", "50%", "100%", "none")),
                dice.oneIn(4),
                dice.between(1, 3),
                dice.between(1, 2),
                dice.pick(List.of(180, 180, 900)),
                canaries,
                canaries > 0 && dice.oneIn(2),
                dice.oneIn(3),
                dice.oneIn(5),
                mayHaveChecks ? dice.pick(List.of(Readiness.values())) : Readiness.NONE);
    }

    static JobSpec system(String name, Dice dice) {
        return new JobSpec(
                name,
                Type.SYSTEM,
                Simulation.NODES.subList(0, dice.pick(List.of(1, 2, 2, 3, 4, 4))),
                dice.oneIn(2) ? null : dice.pick(List.of("0", "1", "1", "2", "50%", "none")),
                false,
                dice.between(1, 2),
                0,
                dice.pick(List.of(180, 900)),
                0,
                false,
                dice.oneIn(2),
                false,
                Readiness.NONE);
    }

    static JobSpec batch(String name, String node) {
        return new JobSpec(
                name, Type.BATCH, List.of(node), null, false, 0, 0, 0, 0, false, false, false, Readiness.NONE);
    }

    boolean system() {
        return type == Type.SYSTEM;
    }

    /** Whether it is one node's own agent, and needed only while that node is. */
    boolean nodeAgent() {
        return system() && nodes.size() == 1 && budget == null;
    }

    /** Whether its owner has said that even a total outage is no reason to page. */
    boolean unlimited() {
        return "none".equals(budget) || "100%".equals(budget);
    }

    /** How many of so many instances may be missing. A percentage rounds up, but leaves one instance. */
    int maxUnavailable(int wanted) {
        if (budget == null || unlimited()) {
            return wanted;
        }
        if (!budget.endsWith("%")) {
            return Integer.parseInt(budget);
        }
        int share = (int) Math.ceil(wanted * Integer.parseInt(budget.replace("%", "")) / 100.0);
        return Math.max(0, Math.min(share, wanted - 1));
    }

    /** Whether so many of a group may be missing without an excuse while so many serve. */
    boolean tolerates(int missing, int serving, int wanted) {
        return missing <= 0 || unlimited() || (serving > 0 && missing <= maxUnavailable(wanted));
    }
}
