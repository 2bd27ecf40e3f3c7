package dev.muster.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --cluster} option of every command that reads Muster's output. */
final class ClusterOption {
    @Option(names = "--cluster", paramLabel = "NAME", description = "Only this cluster (default: all).")
    @Nullable
    String name;
}
