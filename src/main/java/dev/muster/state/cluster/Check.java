package dev.muster.state.cluster;

import dev.muster.state.Labels;

/**
 * The last result of one service check. Its output is the application's own text, and is never kept.
 *
 * @param readiness whether it says that the task should get traffic, which a leader's standbys fail by design
 */
public record Check(String name, boolean readiness, Status status) {
    /** From best to worst. */
    public enum Status {
        PASSING,
        /** It has not passed since its task last started. */
        AWAITED,
        FAILING;

        @Override
        public String toString() {
            return Labels.kebab(this);
        }
    }
}
