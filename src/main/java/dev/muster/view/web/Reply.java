package dev.muster.view.web;

import org.jspecify.annotations.Nullable;

/**
 * What a reading command prints and returns.
 *
 * @param waitsFor why {@code --wait} would ask again; null if it would not
 */
public record Reply(int exit, String out, @Nullable String waitsFor) {
    /**
     * The media type under which {@link ApiClient} asks for the whole of this as JSON, where other clients get only
     * {@code out}. It also tells Muster's answers from those of a proxy or another server.
     */
    static final String MEDIA_TYPE = "application/vnd.muster.reply+json";

    /** Added to {@link #MEDIA_TYPE} by a client whose terminal takes colours. */
    static final String COLOURED = ";colour=true";
}
