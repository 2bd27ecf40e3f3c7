package dev.muster.scheduler.nomad.live;

import dev.muster.testing.NomadJob;
import java.nio.file.Path;

/** Job files for a real Nomad. */
final class Jobs {
    static final String SECRET = "marker-7f3a-secret";

    private Jobs() {}

    /** A service that runs until the file appears, then fails for good. Its environment holds {@link #SECRET}. */
    static String service(String namespace, String name, int count, Path failOn) {
        return NomadJob.service(name, count)
                .group("app")
                .inJob("namespace = \"" + namespace + "\"")
                .healthyAfter("100ms")
                .restarts(0, "15s")
                .inGroup("reschedule {\n attempts = 0\n unlimited = false\n}")
                .variable("PASSWORD", SECRET)
                .running("until [ -e '" + failOn + "' ]; do sleep 1; done; exit 3")
                .hcl();
    }

    static String service(String namespace, String name, int count) {
        return service(namespace, name, count, Path.of("/dev/null/never"));
    }
}
