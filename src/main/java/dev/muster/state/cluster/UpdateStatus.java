package dev.muster.state.cluster;

/** The state of a job's rolling update, in Aurora's names. */
public enum UpdateStatus {
    ROLLING_FORWARD,
    ROLLING_BACK,
    ROLL_FORWARD_PAUSED,
    ROLL_BACK_PAUSED,
    ROLL_FORWARD_AWAITING_PULSE,
    ROLL_BACK_AWAITING_PULSE,
    ROLLED_FORWARD,
    ROLLED_BACK,
    ABORTED,
    ERROR,
    FAILED;

    public boolean rolling() {
        return this == ROLLING_FORWARD || this == ROLLING_BACK;
    }

    public boolean underWay() {
        return switch (this) {
            case ROLLED_FORWARD, ROLLED_BACK, ABORTED, ERROR, FAILED -> false;
            default -> true;
        };
    }

    /** Whether the scheduler is going back to the version before, or has. */
    public boolean backward() {
        return switch (this) {
            case ROLLING_BACK, ROLL_BACK_PAUSED, ROLL_BACK_AWAITING_PULSE, ROLLED_BACK -> true;
            default -> false;
        };
    }

    public boolean failure() {
        return backward() || this == ERROR || this == FAILED;
    }
}
