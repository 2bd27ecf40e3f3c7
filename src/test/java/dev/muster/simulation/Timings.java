package dev.muster.simulation;

import java.util.List;

/** The settings that a history is judged by, in seconds. */
record Timings(int grace, int updateGrace, int availabilityFor, int coverageFor) {
    static Timings any(Dice dice) {
        return new Timings(
                dice.pick(List.of(120, 300)),
                dice.pick(List.of(240, 600)),
                dice.pick(List.of(30, 60)),
                dice.pick(List.of(60, 120)));
    }

    /** How long a rolling update may keep one instance of this job from serving. */
    int updateExcuse(JobSpec job) {
        return Math.max(updateGrace, job.healthyDeadline());
    }

    String yaml() {
        return "rules: {availability: {grace: %ds, updateGrace: %ds, outageGrace: 1h, for: %ds}, coverage: {for: %ds}}"
                .formatted(grace, updateGrace, availabilityFor, coverageFor);
    }
}
