package dev.muster.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --cluster} option of every command that reads Muster's output. */
final class ClusterOption {
    @Option(
            names = "--cluster",
            paramLabel = "NAME",
            description = "Only this cluster (default: every cluster in the output).")
    @Nullable
    String name;
}
