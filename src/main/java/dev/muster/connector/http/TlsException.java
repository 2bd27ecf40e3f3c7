package dev.muster.connector.http;

import static java.util.Objects.requireNonNull;

/** The TLS settings cannot be used. The message is shown to users, and never quotes a file's content. */
public final class TlsException extends Exception {
    private static final long serialVersionUID = 1L;

    TlsException(String problem) {
        super(problem, null, false, false);
    }

    public String problem() {
        return requireNonNull(getMessage());
    }
}
