package dev.muster.format;

import dev.muster.format.armada.ArmadaFormat;
import dev.muster.format.aurora.AuroraFormat;
import dev.muster.format.muster.MusterFormat;
import dev.muster.format.nomad.NomadFormat;
import dev.muster.format.peloton.PelotonFormat;
import java.util.List;

/** The formats that Muster reads. */
public final class Formats {
    /** The format name that asks for detection, line by line. */
    public static final String AUTO = "auto";

    static final List<Format> ALL = List.of(
            // In order of detection.
            new MusterFormat(), new NomadFormat(), new AuroraFormat(), new ArmadaFormat(), new PelotonFormat());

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
