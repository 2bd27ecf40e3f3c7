package dev.muster.cli;

import dev.muster.config.BadSetting;
import dev.muster.view.TerminalText;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The local launcher behind {@code scripts/muster}. */
@Command(
        name = "muster",
        description = "Takes a continuous roll call of a cluster's jobs, tasks and nodes.",
        subcommands = {
            DemoCommand.class,
            RunCommand.class,
            StatusCommand.class,
            DrainCheckCommand.class,
            ServeCommand.class
        })
public final class Main {
    static final int FAILED = 1;
    static final int WRONG_CALL = 2;

    /** From {@code drain-check}, 1 would mean unsafe. */
    private static final int UNKNOWN = 3;

    private static final String LOG_SETTINGS = "log4j2.configurationFile";

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    private Main() {}

    public static void main(String[] args) {
        if (System.getProperty(LOG_SETTINGS) == null) {
            System.setProperty(LOG_SETTINGS, "dev/muster/cli/log4j2-local.properties");
        }
        System.exit(execute(writer(System.out), writer(System.err), args));
    }

    private static PrintWriter writer(OutputStream stream) {
        return new PrintWriter(new OutputStreamWriter(stream, StandardCharsets.UTF_8), true);
    }

    /** Runs a command and gives its exit code. Whatever goes wrong ends in one line on {@code err}. */
    static int execute(PrintWriter out, PrintWriter err, String... args) {
        try {
            return new CommandLine(new Main())
                    .setOut(out)
                    .setErr(err)
                    .setExpandAtFiles(false)
                    .setParameterExceptionHandler((e, unused) -> complain(
                            err,
                            e.getMessage() + "; see "
                                    + e.getCommandLine().getCommandSpec().qualifiedName() + " --help",
                            WRONG_CALL))
                    .setExecutionExceptionHandler((e, command, unused) ->
                            explain(err, e, command.getCommand() instanceof DrainCheckCommand ? UNKNOWN : FAILED))
                    .execute(args);
        } finally {
            out.flush();
            err.flush();
        }
    }

    private static int explain(PrintWriter err, Throwable failure, int exitCode) {
        Throwable root = failure;
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof BadSetting) {
                return complain(err, String.valueOf(cause.getMessage()), WRONG_CALL);
            }
            root = cause;
        }
        if (System.getenv("MUSTER_LOG") != null) {
            failure.printStackTrace(err);
        }
        return complain(err, "failed: " + root + " (MUSTER_LOG=info shows more)", exitCode);
    }

    private static int complain(PrintWriter err, String message, int exitCode) {
        err.println("muster: " + TerminalText.safe(message));
        return exitCode;
    }
}
