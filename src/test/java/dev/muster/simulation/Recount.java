package dev.muster.simulation;

import dev.muster.simulation.Oracle.Holds;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Counts each second of a job's hour. The simulator knows what was wanted, what served and why not. Whether a paging
 * rule's condition held is taken from a run without waits, which the {@link Oracle} has checked.
 */
final class Recount {
    private final Simulation simulation;
    private final JobSpec job;
    private final List<Episode> overBudget;

    Recount(Trial withoutWaits, JobSpec job) {
        this.simulation = withoutWaits.simulation();
        this.job = job;
        this.overBudget = withoutWaits.episodesOf(job.system() ? "system-outage" : "availability", job);
    }

    private boolean overBudget(int second) {
        return overBudget.stream().anyMatch(episode -> episode.firesAt(second));
    }

    /** A system job is down only by its rule, and an episode of that can outlast its condition. */
    boolean down(int second) {
        Oracle oracle = Oracle.at(simulation, job, second);
        return job.system()
                ? oracle.systemOutage() == Holds.YES
                : !oracle.starting() && (overBudget(second) || outage(oracle));
    }

    private static boolean outage(Oracle oracle) {
        return oracle.required() == Holds.YES
                || (oracle.group().wanted() > 0 && oracle.group().serving() == 0);
    }

    /** Whether no view may call the job ok. */
    boolean unwell(int second) {
        Oracle oracle = Oracle.at(simulation, job, second);
        return job.system() ? oracle.group().serving() == 0 || overBudget(second) : down(second) || oracle.starting();
    }

    /** The views change only with their rows: when the job goes down or comes back, and when it changes while down. */
    boolean worthALook(int second) {
        Truth truth = simulation.truth();
        return second == 0
                || down(second) != down(second - 1)
                || (unwell(second) && !truth.at(job.name(), second).equals(truth.at(job.name(), second - 1)));
    }

    /**
     * With twins, or after a scale-down, the reports do not say which of its tasks stand for a group's missing places.
     * Muster then takes the gravest causes, and only their sum is the simulator's.
     */
    boolean causesArePlain() {
        Truth truth = simulation.truth();
        return IntStream.range(0, Simulation.SECONDS).allMatch(second -> {
            List<Truth.Instance> now = truth.at(job.name(), second).instances();
            return now.stream().map(Truth.Instance::name).distinct().count() == now.size()
                    && truth.at(job.name(), second + 1).instances().size() >= now.size();
        });
    }

    /** A service's seconds, by the field of {@code sla-stats}. */
    Map<String, Integer> seconds() {
        Map<String, Integer> seconds = new TreeMap<>();
        for (int second = 0; second < Simulation.SECONDS; second++) {
            Oracle oracle = Oracle.at(simulation, job, second);
            int wanted = oracle.group().wanted();
            seconds.merge("measuredSeconds", wanted > 0 || outage(oracle) ? 1 : 0, Integer::sum);
            seconds.merge("wantedSeconds", wanted, Integer::sum);
            seconds.merge("outageSeconds", outage(oracle) ? 1 : 0, Integer::sum);
            seconds.merge("overBudgetSeconds", overBudget(second) ? 1 : 0, Integer::sum);
            seconds.merge("startingSeconds", oracle.starting() ? 1 : 0, Integer::sum);
            seconds.merge("downSeconds", down(second) ? 1 : 0, Integer::sum);
        }
        return seconds;
    }

    /** A service's missing instance-seconds, by cause. A surplus task makes up for the most harmless. */
    Map<String, Integer> missingSeconds() {
        Map<String, Integer> seconds = new TreeMap<>();
        for (int second = 0; second < Simulation.SECONDS; second++) {
            Truth.Group group = simulation.truth().at(job.name(), second);
            group.instances().stream()
                    .filter(Truth.Instance::missing)
                    .map(Truth.Instance::cause)
                    .sorted()
                    .skip(group.surplus())
                    .forEach(cause ->
                            seconds.merge(cause.name().toLowerCase(Locale.ROOT).replace('_', '-'), 1, Integer::sum));
        }
        return seconds;
    }
}
