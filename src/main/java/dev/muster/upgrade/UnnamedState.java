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

/** Infers the cluster of a savepoint that has no cluster name, as those of release 0.1.0 do. */
public final class UnnamedState {
    private UnnamedState() {}

    /** The clusters in the output folder. Empty for Kafka output, whose topics may be shared with other jobs. */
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
