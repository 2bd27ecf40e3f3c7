package dev.muster.testing;

/** The releases of Nomad that {@code scripts/install-test-tools} installs. */
public enum NomadVersion {
    CURRENT("1.11.3"),
    /** It compares page tokens as text, and reports the kill of tasks that have already exited. */
    OLD("1.9.7");

    private final String number;

    NomadVersion(String number) {
        this.number = number;
    }

    @Override
    public String toString() {
        return number;
    }
}
