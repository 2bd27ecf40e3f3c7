package dev.muster.simulation;

import java.util.List;

/**
 * The settings that a history is judged by, in seconds.
 *
 * @param pagingFor the {@code for} of the paging rules
 * @param pagingClearAfter their {@code clearAfter}
 */
record Timings(int grace, int updateGrace, int outageGrace, int pagingFor, int pagingClearAfter, int coverageFor) {
    static final int DEFAULT_CLEAR_AFTER = 30;

    static Timings any(Dice dice) {
        return new Timings(
                dice.pick(List.of(120, 300)),
                dice.pick(List.of(240, 600)),
                dice.pick(List.of(60, 120)),
                dice.pick(List.of(30, 60)),
                DEFAULT_CLEAR_AFTER,
                dice.pick(List.of(60, 120)));
    }

    /** With these, a paging rule fires for exactly as long as its condition holds. */
    Timings withoutWaits() {
        return new Timings(grace, updateGrace, outageGrace, 0, 0, coverageFor);
    }

    /** How long a rolling update may keep one instance of this job from serving. */
    int updateExcuse(JobSpec job) {
        return Math.max(updateGrace, job.healthyDeadline());
    }

    String yaml() {
        String waits = "for: %ds, clearAfter: %ds".formatted(pagingFor, pagingClearAfter);
        String excuses = "grace: %ds, updateGrace: %ds, outageGrace: %ds".formatted(grace, updateGrace, outageGrace);
        return "rules: {availability: {%s, %s}, system-outage: {%s}, required: {%s}, coverage: {for: %ds}}"
                .formatted(excuses, waits, waits, waits, coverageFor);
    }
}
