package dev.muster.connector.nomad;

import static java.util.Objects.requireNonNull;

/** Why Nomad cannot be followed just now. The message is a clause for people, and holds no secret. */
final class Trouble extends Exception {
    private static final long serialVersionUID = 1L;

    Trouble(String problem) {
        super(problem, null, false, false);
    }

    String problem() {
        return requireNonNull(getMessage());
    }
}
