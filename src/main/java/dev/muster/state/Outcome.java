package dev.muster.state;

/** How batch work ended. */
public enum Outcome {
    SUCCEEDED,
    FAILED,
    CANCELLED;

    @Override
    public String toString() {
        return Labels.kebab(this);
    }
}
