package dev.muster.input;

import static java.util.Objects.requireNonNull;

/** Input that cannot be used. The message names the place and the cause, and never quotes a value. */
public final class BadInput extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public BadInput(String cause) {
        // A flood of bad lines should not cost a stack trace each.
        super(cause, null, false, false);
    }

    /** Never null, unlike that of other exceptions. */
    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }
}
