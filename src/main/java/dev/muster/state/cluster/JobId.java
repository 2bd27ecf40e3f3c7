package dev.muster.state.cluster;

/** Names a job within its cluster. */
public record JobId(String namespace, String job) {
    /** A state key. The length keeps {@code a/b} + {@code c} apart from {@code a} + {@code b/c}. */
    public String key() {
        return namespace.length() + ":" + namespace + "/" + job;
    }

    /** The reverse of {@link #key}. */
    public static JobId ofKey(String key) {
        int start = key.indexOf(':') + 1;
        int end = start + Integer.parseInt(key.substring(0, start - 1));
        return new JobId(key.substring(start, end), key.substring(end + 1));
    }

    @Override
    public String toString() {
        return namespace + "/" + job;
    }
}
