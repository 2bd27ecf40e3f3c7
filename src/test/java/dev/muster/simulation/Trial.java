package dev.muster.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import dev.muster.job.Rig;
import dev.muster.simulation.Oracle.Holds;
import dev.muster.testing.Output;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Holds what Muster fired on a history against its truth. */
record Trial(Simulation simulation, Timings settings, List<Episode> episodes) {
    private static final int BATCH_FAILED_FOR = 10;

    /** @param settings the history's own, or those {@linkplain Timings#withoutWaits without waits} */
    static Trial replay(Simulation simulation, Timings settings) throws Exception {
        return of(simulation, settings, Rig.replay(simulation.lines(), settings.yaml()));
    }

    static Trial of(Simulation simulation, Timings settings, Output output) {
        assertThat(output.records("rejects"))
                .as("rejects of %s", simulation.name())
                .isEmpty();
        return new Trial(simulation, settings, Episode.all(output));
    }

    /** Fails for a silent outage, for a false page, and for an episode that outlasts its cause. */
    void checkRules() {
        for (JobSpec job : simulation.jobs()) {
            if (job.system()) {
                checkSystemJob(job);
            } else {
                checkPaging("availability", job, Oracle::availability);
                checkPaging("required", job, Oracle::required);
            }
        }
        checkBatch("crash-loop", 0, work -> work.crashes() >= BatchWork.RETRIES && !work.succeeded() && !work.failed());
        checkBatch("batch-failed", BATCH_FAILED_FOR, BatchWork.Standing::failed);
    }

    private void checkPaging(String rule, JobSpec job, Function<Oracle, Holds> condition) {
        IntFunction<Holds> holds = second -> condition.apply(Oracle.at(simulation, job, second));
        checkFiring(rule, job, "", settings.pagingFor(), holds);
        checkEnding(rule, job, settings.pagingClearAfter(), second -> holds.apply(second) != Holds.NO);
    }

    private void checkSystemJob(JobSpec job) {
        IntFunction<Oracle> at = second -> Oracle.at(simulation, job, second);
        for (String node : Simulation.NODES) {
            checkFiring(
                    "coverage",
                    job,
                    node,
                    settings.coverageFor(),
                    second -> at.apply(second).coverage(node));
        }
        IntPredicate servesNowhere = second -> at.apply(second).group().serving() == 0;
        checkFiring(
                "system-outage",
                job,
                "",
                settings.pagingFor(),
                second -> at.apply(second).systemOutage());
        checkEnding(
                "system-outage",
                job,
                settings.pagingClearAfter(),
                servesNowhere.or(second -> at.apply(second).systemOutage() != Holds.NO));
        for (Episode episode : episodesOf("system-outage", job)) {
            if (!job.nodeAgent()
                    && episode.resolvedAt() <= Simulation.SECONDS
                    && IntStream.rangeClosed(episode.firedAt(), episode.resolvedAt())
                            .allMatch(servesNowhere)) {
                failAt(episode.resolvedAt(), job.name(), "system-outage ends, though nothing serves");
            }
        }
    }

    private void checkBatch(String rule, int wait, Predicate<BatchWork.Standing> condition) {
        IntPredicate holds = second -> condition.test(simulation.batch().at(second));
        checkFiring(rule, BatchWork.SPEC, "", wait, second -> Holds.exactly(holds.test(second)));
        checkEnding(rule, BatchWork.SPEC, Timings.DEFAULT_CLEAR_AFTER, holds);
    }

    private void checkFiring(String rule, JobSpec job, String node, int wait, IntFunction<Holds> condition) {
        List<Episode> fired = episodesOf(rule, job).stream()
                .filter(episode -> !rule.equals("coverage") || episode.node().equals(node))
                .toList();
        fired.stream()
                .filter(episode -> condition.apply(episode.firedAt()) == Holds.NO)
                .forEach(this::failAsFalsePage);
        int held = 0;
        for (int second = 0; second <= Simulation.SECONDS; second++) {
            int now = second;
            held = condition.apply(now) == Holds.YES ? held + 1 : 0;
            if (held > wait && fired.stream().noneMatch(episode -> episode.firesAt(now))) {
                failAt(now, job.name(), rule + " is silent, with no excuse since " + Story.clock(now - held + 1));
            }
        }
    }

    private void checkEnding(String rule, JobSpec job, int clearAfter, IntPredicate mayGoOn) {
        for (Episode episode : episodesOf(rule, job)) {
            int calm = 0;
            for (int now = episode.firedAt(); now <= Simulation.SECONDS && episode.firesAt(now); now++) {
                calm = mayGoOn.test(now) ? 0 : calm + 1;
                if (calm > clearAfter) {
                    failAt(now, job.name(), rule + " still fires");
                }
            }
        }
    }

    List<Episode> episodesOf(String rule, JobSpec job) {
        return episodes.stream()
                .filter(episode -> episode.rule().equals(rule) && episode.job().equals(job.name()))
                .toList();
    }

    void failAsFalsePage(Episode episode) {
        failAt(episode.firedAt(), episode.job(), "a false page, " + episode.rule() + ": " + episode.summary());
    }

    void failAt(int second, String job, String problem) {
        List<JobSpec> specs = simulation.jobs().stream()
                .filter(spec -> spec.name().equals(job))
                .toList();
        fail(String.join(
                "\n",
                "History " + simulation.name() + " at " + Story.clock(second) + ": " + problem,
                settings.yaml(),
                specs.toString(),
                simulation.story().until(second, subject -> subject.equals(job) || Simulation.NODES.contains(subject)),
                "The truth then: " + simulation.truth().at(job, second),
                "The input: " + saveInput()));
    }

    private Path saveInput() {
        try {
            Path folder = Files.createDirectories(Path.of("target", "simulation"));
            return Files.write(folder.resolve(simulation.name() + ".jsonl"), simulation.lines());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
