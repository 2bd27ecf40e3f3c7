package dev.muster.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The job to which a command is narrowed. */
class JobArgument {
    @Parameters(
            arity = "0..1",
            paramLabel = "JOB",
            description = "Only this job: [NAMESPACE/]ID, its name, or the start of either. For a job that has been"
                    + " removed, give the whole id.")
    @Nullable
    String job;

    /** The same for a command that can also be narrowed to a node. */
    static final class OrNode extends JobArgument {
        @Option(
                names = "--node",
                paramLabel = "NODE",
                description =
                        "Only this node: its id, its name, or the start of either. The name of a rebuilt node means"
                                + " the live one.")
        @Nullable
        String node;
    }
}
