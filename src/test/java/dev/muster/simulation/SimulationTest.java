package dev.muster.simulation;

import java.util.Arrays;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Hunts for silent outages and for false pages. Even seeds are written in Muster's format, odd ones in Nomad's.
 *
 * <p><b>The bound.</b> An instance that is new, or that an update replaces, has an excuse of at most {@code max(grace,
 * updateGrace, healthyDeadline)} from when it last served or became wanted. One that is missing for any other cause
 * has none, unless its twin is missing too. Past that it is overdue. An episode must be firing whenever one of these has held for the rule's {@code
 * for}:
 *
 * <ul>
 *   <li>More of a service's instances are overdue than its budget allows, after surplus tasks have made up for some.
 *   <li>Nothing of a service serves and an instance is overdue, unless its budget is {@code none} or 100%.
 *   <li>A system job's instance on a node is overdue.
 * </ul>
 *
 * <p>So no outage is silent for longer than {@code max(grace, updateGrace, healthyDeadline) + for}: by default 11
 * minutes for a service and 12 for a system job. The time counts for each instance, because a healthy update may keep
 * a group over budget for as long as it takes, with other instances at each step.
 */
class SimulationTest {
    /** {@code muster.seed} picks seeds, separated by commas. */
    static LongStream seeds() {
        String only = System.getProperty("muster.seed");
        return only == null
                ? LongStream.range(0, Long.getLong("muster.seeds", 60))
                : Arrays.stream(only.split(",")).mapToLong(Long::parseLong);
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void shouldFireForEveryOutageThatOutlastsItsExcuseAndOnlyInAnOutage(long seed) throws Exception {
        Trial trial = Trial.of("faulty-" + seed, Simulation.faulty(seed, feed(seed)));
        for (JobSpec job : trial.simulation().jobs()) {
            if (job.system()) {
                Simulation.NODES.forEach(node -> trial.checkCoverage(job, node));
            } else {
                trial.checkAvailability(job);
            }
        }
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void shouldFireNothingForHealthyChanges(long seed) throws Exception {
        Trial trial = Trial.of("healthy-" + seed, Simulation.healthy(seed, feed(seed)));
        trial.episodes().forEach(trial::failAsFalsePage);
    }

    private static Feed feed(long seed) {
        return seed % 2 == 0 ? new MusterFeed() : new NomadFeed();
    }
}
