package dev.muster.config;

import com.fasterxml.jackson.databind.node.TextNode;
import java.time.Duration;

/** Reads durations that are only options, in the spelling that the settings use. */
public final class Durations {
    private Durations() {}

    /**
     * The value of the named option.
     *
     * @throws BadSetting if it is no duration
     */
    public static Duration option(String name, String text) {
        return new Section(TextNode.valueOf(text), path -> name).duration(Duration.ZERO);
    }
}
