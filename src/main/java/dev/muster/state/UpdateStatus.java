package dev.muster.state;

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
}
