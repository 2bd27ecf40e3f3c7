package dev.muster.scheduler;

import dev.muster.scheduler.armada.ArmadaFormat;
import dev.muster.scheduler.aurora.AuroraFormat;
import dev.muster.scheduler.muster.MusterFormat;
import dev.muster.scheduler.nomad.NomadFormat;
import dev.muster.scheduler.peloton.PelotonFormat;
import java.util.List;

/** The formats that Muster reads. */
public final class Formats {
    /** The format name that asks for detection, line by line. */
    public static final String AUTO = "auto";

    public static final List<Format> ALL = List.of(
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
