package dev.muster.simulation;

import dev.muster.job.RoundTrip;
import java.nio.file.Path;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Hunts for silent outages, false pages and unsafe drains. {@link Oracle} says what must fire, and what may. */
class SimulationTest {
    private static final Set<String> PAGING = Set.of("availability", "system-outage", "required", "source-stale");

    static LongStream seeds() {
        return Simulation.seeds(60);
    }

    static LongStream journalSeeds() {
        return Simulation.seeds(12);
    }

    static LongStream drainSeeds() {
        return Simulation.seeds(30);
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void shouldFireForEveryOutageThatOutlastsItsExcuseAndOnlyInAnOutage(long seed) throws Exception {
        Simulation simulation = Simulation.faulty(seed);
        Trial.replay(simulation, simulation.settings()).checkRules();
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void shouldFireNothingForHealthyChanges(long seed) throws Exception {
        Simulation simulation = Simulation.healthy(seed);
        Trial trial = Trial.replay(simulation, simulation.settings());
        trial.episodes().forEach(trial::failAsFalsePage);
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("journalSeeds")
    void shouldReplayItsJournalToTheSameRows(long seed) throws Exception {
        Simulation simulation = Simulation.faulty(seed);

        RoundTrip.assertSameRows(simulation.lines(), simulation.settings().yaml());
    }

    /** The truth is checked too, since a rule that is silent would make every drain look safe. */
    @ParameterizedTest(name = "seed {0}")
    @MethodSource("drainSeeds")
    void shouldPageForNoDrainThatWasCalledSafe(long seed, @TempDir Path folder) throws Exception {
        Timings settings = Timings.any(new Dice(seed)).withoutWaits();
        try (RunningMuster muster = new RunningMuster(settings, folder)) {
            Simulation simulation = Simulation.drained(seed, settings, muster::allowsDrain);
            Trial trial = Trial.of(simulation, settings, muster.finish(simulation.input()));
            trial.episodes().stream()
                    .filter(episode -> PAGING.contains(episode.rule()))
                    .forEach(trial::failAsFalsePage);
            trial.checkRules();
        }
    }
}
