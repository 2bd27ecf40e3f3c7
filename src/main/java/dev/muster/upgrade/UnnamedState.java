package dev.muster.upgrade;

import dev.muster.config.Endpoint;
import dev.muster.config.Settings;
import dev.muster.config.SettingsBuilder;
import dev.muster.log.read.Cluster;
import dev.muster.log.read.OutputReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/** Finds out which cluster a savepoint is of when it does not say, as none of release 0.1.0 does. */
public final class UnnamedState {
    private UnnamedState() {}

    /** Only a folder tells, since it is one job's alone. Kafka's topics may be shared. */
    public static List<String> clustersInOutput(Settings settings) throws IOException {
        if (!(settings.output() instanceof Endpoint.Local folder) || !Files.isDirectory(Path.of(folder.path()))) {
            return List.of();
        }
        Settings reading =
                SettingsBuilder.builder(settings).from(folder).cluster(null).build();
        try (OutputReader output = OutputReader.open(reading, Set.of(), Duration.ZERO)) {
            return output.read().clusters().stream()
                    .filter(cluster -> cluster.source() != null)
                    .map(Cluster::name)
                    .toList();
        }
    }
}
