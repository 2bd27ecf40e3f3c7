package dev.muster.format;

import dev.muster.format.muster.MusterFormat;
import java.util.List;

/** The formats that Muster reads. */
public final class Formats {
    /** The format name that asks for detection, line by line. */
    public static final String AUTO = "auto";

    static final List<Format> ALL = List.of(
            // In order of detection.
            new MusterFormat());

    private Formats() {}

    public static List<String> names() {
        return ALL.stream().map(Format::name).toList();
    }

    public static Format named(String name) {
        for (Format format : ALL) {
            if (format.name().equals(name)) {
                return format;
            }
        }
        throw new IllegalArgumentException("No format is named " + name);
    }
}
