package dev.muster.bench;

/** A job failed or gave a wrong result, so its speed means nothing. */
final class BenchFailure extends RuntimeException {
    BenchFailure(String message) {
        super(message);
    }
}
