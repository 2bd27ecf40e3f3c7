package dev.muster.scheduler.nomad.live;

import static java.util.Objects.requireNonNull;

/** Why Nomad or Consul gives no answer just now. The message is a clause for people, and holds no secret. */
final class NomadException extends Exception {
    private static final long serialVersionUID = 1L;

    NomadException(String problem) {
        super(problem, null, false, false);
    }

    String problem() {
        return requireNonNull(getMessage());
    }
}
