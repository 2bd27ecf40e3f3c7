package dev.muster.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import dev.muster.job.Rig;
import dev.muster.simulation.Truth.Group;
import dev.muster.simulation.Truth.Instance;
import dev.muster.testing.Output;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.Predicate;

/** Holds what Muster fired on a history against its truth. {@link SimulationTest} states the properties. */
record Trial(String name, Simulation simulation, List<Episode> episodes) {
    static Trial of(String name, Simulation simulation) throws Exception {
        Output output = Rig.replay(simulation.lines(), simulation.settings().yaml());
        assertThat(output.records("rejects")).as("rejects of %s", name).isEmpty();
        return new Trial(name, simulation, Episode.all(output));
    }

    void checkAvailability(JobSpec job) {
        check(
                job,
                episodesOf("availability", job, ""),
                simulation.settings().availabilityFor(),
                second -> breached(job, second, Instance::missing),
                second -> breached(job, second, instance -> overdue(job, instance, second)));
    }

    void checkCoverage(JobSpec job, String node) {
        int place = Simulation.NODES.indexOf(node);
        IntFunction<Instance> at =
                second -> simulation.truth().at(job.name(), second).instances().get(place);
        check(
                job,
                episodesOf("coverage", job, node),
                simulation.settings().coverageFor(),
                second -> at.apply(second).missing(),
                second -> overdue(job, at.apply(second), second));
    }

    void failAsFalsePage(Episode episode) {
        failAt(episode.firedAt(), episode.job(), "a false page, " + episode.rule() + ": " + episode.summary());
    }

    private boolean breached(JobSpec job, int second, Predicate<Instance> counts) {
        Group group = simulation.truth().at(job.name(), second);
        long counted = group.instances().stream().filter(counts).count();
        return counted > 0
                && !job.unlimited()
                && (group.serving() == 0 || counted - group.surplus() > job.maxUnavailable(group.wanted()));
    }

    private boolean overdue(JobSpec job, Instance instance, int second) {
        Timings settings = simulation.settings();
        int excuse = Math.max(settings.grace(), settings.updateExcuse(job));
        // A report does not say which of two missing twins a task stands for.
        boolean ambiguous = simulation.truth().at(job.name(), second).instances().stream()
                        .filter(other -> other.missing() && other.name().equals(instance.name()))
                        .count()
                > 1;
        return instance.missing()
                && ((!instance.cause().excusable() && !ambiguous) || second >= instance.since() + excuse);
    }

    private void check(JobSpec job, List<Episode> fired, int wait, IntPredicate mayFire, IntPredicate mustFire) {
        fired.stream().filter(episode -> !mayFire.test(episode.firedAt())).forEach(this::failAsFalsePage);
        int held = 0;
        for (int second = 0; second <= Simulation.SECONDS; second++) {
            int now = second;
            held = mustFire.test(now) ? held + 1 : 0;
            if (held > wait && fired.stream().noneMatch(episode -> episode.firesAt(now))) {
                failAt(now, job.name(), "silence, though no excuse is left since " + Story.clock(now - held + 1));
            }
        }
    }

    private List<Episode> episodesOf(String rule, JobSpec job, String node) {
        return episodes.stream()
                .filter(episode -> episode.rule().equals(rule)
                        && episode.job().equals(job.name())
                        && episode.node().equals(node))
                .toList();
    }

    private void failAt(int second, String job, String problem) {
        List<JobSpec> specs = simulation.jobs().stream()
                .filter(spec -> spec.name().equals(job))
                .toList();
        fail(String.join(
                "\n",
                "History " + name + " at " + Story.clock(second) + ": " + problem,
                simulation.settings().yaml(),
                specs.toString(),
                simulation.story().until(second, subject -> subject.equals(job) || Simulation.NODES.contains(subject)),
                "The truth then: " + simulation.truth().at(job, second),
                "The input: " + saveInput()));
    }

    private Path saveInput() {
        try {
            Path folder = Files.createDirectories(Path.of("target", "simulation"));
            return Files.write(folder.resolve(name + ".jsonl"), simulation.lines());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
