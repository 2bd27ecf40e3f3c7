package dev.muster.config;

/** A wrong option or setting. The message is one line that names it and says what would be right. */
public final class BadSetting extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public BadSetting(String message) {
        super(message);
    }
}
