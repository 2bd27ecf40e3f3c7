package dev.muster.state;

/** Names a job within its cluster. */
public record JobId(String namespace, String job) {
    /** A state key. The length keeps {@code a/b} + {@code c} apart from {@code a} + {@code b/c}. */
    public String key() {
        return namespace.length() + ":" + namespace + "/" + job;
    }

    @Override
    public String toString() {
        return namespace + "/" + job;
    }
}
