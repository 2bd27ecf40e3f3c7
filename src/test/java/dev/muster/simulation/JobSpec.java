package dev.muster.simulation;

import java.util.List;

/**
 * What never changes about a job. It has one group.
 *
 * @param budget its {@code maxUnavailable}, as a user writes it
 * @param canaryTags whether its canaries get no live traffic until they are promoted
 * @param twoProcesses whether a task has a second main process, which outlives a crash of the first
 * @param twins whether the scheduler now and then gives a new instance a number that is in use
 */
record JobSpec(
        String name,
        boolean system,
        String budget,
        int maxParallel,
        int healthyDeadline,
        int canaries,
        boolean canaryTags,
        boolean twoProcesses,
        boolean twins) {
    static final String GROUP = "app";

    static JobSpec service(String name, Dice dice) {
        int canaries = dice.pick(List.of(0, 0, 0, 1, 2));
        return new JobSpec(
                name,
                false,
                dice.pick(List.of("0", "0", "1", "1", "2", "3", "9", "25%", "25%", "50%", "100%", "none")),
                dice.between(1, 3),
                dice.pick(List.of(180, 180, 900)),
                canaries,
                canaries > 0 && dice.oneIn(2),
                dice.oneIn(3),
                dice.oneIn(5));
    }

    static JobSpec system(String name, Dice dice) {
        return new JobSpec(
                name, true, "0", dice.between(1, 2), dice.pick(List.of(180, 900)), 0, false, dice.oneIn(2), false);
    }

    /** Whether its owner has said that even a total outage is no reason to page. */
    boolean unlimited() {
        return budget.equals("none") || budget.equals("100%");
    }

    /** How many of so many instances may be missing. A percentage rounds up, but leaves one instance. */
    int maxUnavailable(int wanted) {
        if (unlimited()) {
            return wanted;
        }
        if (!budget.endsWith("%")) {
            return Integer.parseInt(budget);
        }
        int share = (int) Math.ceil(wanted * Integer.parseInt(budget.replace("%", "")) / 100.0);
        return Math.max(0, Math.min(share, wanted - 1));
    }
}
