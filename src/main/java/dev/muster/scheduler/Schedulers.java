package dev.muster.scheduler;

import dev.muster.scheduler.armada.ArmadaScheduler;
import dev.muster.scheduler.aurora.AuroraScheduler;
import dev.muster.scheduler.muster.MusterFormat;
import dev.muster.scheduler.nomad.NomadScheduler;
import dev.muster.scheduler.peloton.PelotonScheduler;
import java.util.List;

/** The schedulers that Muster reads. */
public final class Schedulers {
    /** The format name that asks for detection, line by line. */
    public static final String AUTO = "auto";

    public static final List<Scheduler> ALL = List.of(
            // In order of detection.
            new MusterFormat(),
            new NomadScheduler(),
            new AuroraScheduler(),
            new ArmadaScheduler(),
            new PelotonScheduler());

    private Schedulers() {}

    public static List<String> names() {
        return ALL.stream().map(Scheduler::name).toList();
    }

    public static List<LiveScheduler> live() {
        return ALL.stream()
                .filter(LiveScheduler.class::isInstance)
                .map(LiveScheduler.class::cast)
                .toList();
    }

    public static Scheduler named(String name) {
        for (Scheduler scheduler : ALL) {
            if (scheduler.name().equals(name)) {
                return scheduler;
            }
        }
        throw new IllegalArgumentException("No scheduler is named " + name);
    }
}
