package dev.muster.cli;

/** A command has failed for a known reason. The message is the one line that says it. */
final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Failure(String message, Throwable cause) {
        super(message, cause);
    }
}
