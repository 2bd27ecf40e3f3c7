package dev.muster.cli;

import dev.muster.config.BadSetting;
import dev.muster.local.CommandFailure;
import dev.muster.local.OutOfMemoryHandler;
import dev.muster.view.TerminalText;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.Set;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;

/** The local launcher behind {@code scripts/muster}. */
@Command(
        subcommands = {
            DemoCommand.class,
            RunCommand.class,
            CheckCommand.class,
            StatusCommand.class,
            ExplainCommand.class,
            BacktestCommand.class,
            HistoryCommand.class,
            ReportCommand.class,
            DrainCheckCommand.class,
            DrainPlanCommand.class,
            ServeCommand.class
        })
public final class Main extends RootCommand {
    static final int FAILED = 1;

    private static final int USAGE_ERROR = 2;
    private static final String LOG_SETTINGS = "log4j2.configurationFile";

    private Main() {}

    public static void main(String[] args) {
        prepareJvm(args);
        // The descriptors themselves, because System.out would swallow a failed write.
        System.exit(execute(
                writer(new FileOutputStream(FileDescriptor.out)),
                writer(new FileOutputStream(FileDescriptor.err)),
                args));
    }

    static void prepareJvm(String... args) {
        if (System.getProperty(LOG_SETTINGS) == null) {
            System.setProperty(LOG_SETTINGS, "dev/muster/cli/log4j2-local.properties");
        }
        OutOfMemoryHandler.start(failureCode(args));
    }

    static PrintWriter writer(OutputStream stream) {
        return new PrintWriter(new ClosablePipe(stream), true, StandardCharsets.UTF_8);
    }

    /** Runs a command and gives its exit code. Whatever goes wrong ends in one line on {@code err}. */
    static int execute(PrintWriter out, PrintWriter err, String... args) {
        int exitCode = dispatch(out, err, args);
        if (out.checkError()) {
            printError(err, "cannot write to standard output; is the disk full?");
            return failureCode(args);
        }
        return exitCode;
    }

    /** Runs a command without checking {@code out} for write errors. */
    static int dispatch(PrintWriter out, PrintWriter err, String... args) {
        return parser(args)
                .setOut(out)
                .setErr(err)
                .setExpandAtFiles(false)
                .setParameterExceptionHandler((e, unused) -> reportUsageError(err, e))
                .setExecutionExceptionHandler((e, command, unused) -> reportFailure(err, e, failureCode(args)))
                .execute(args);
    }

    /** Picocli inspects every option of every subcommand that it is given, so it gets only the one that is called. */
    private static CommandLine parser(String... args) {
        for (Class<?> subcommand : Main.class.getAnnotation(Command.class).subcommands()) {
            if (args.length > 0
                    && args[0].equals(subcommand.getAnnotation(Command.class).name())) {
                return new CommandLine(new RootCommand()).addSubcommand(subcommand);
            }
        }
        return new CommandLine(new Main());
    }

    private static int failureCode(String... args) {
        boolean drain = args.length > 0
                && Set.of(DrainCheckCommand.NAME, DrainPlanCommand.NAME).contains(args[0]);
        return drain ? DrainCommand.UNKNOWN : FAILED;
    }

    private static int reportUsageError(PrintWriter err, ParameterException wrong) {
        String command = wrong.getCommandLine().getCommandSpec().qualifiedName();
        // The parser quotes the arguments that it does not understand, and a URL may hold a password.
        printError(
                err, String.valueOf(wrong.getMessage()).replaceAll("://\\S*@", "://") + "; see " + command + " --help");
        return USAGE_ERROR;
    }

    private static int reportFailure(PrintWriter err, Throwable failure, int exitCode) {
        BadSetting wrong = ExceptionUtils.throwableOfType(failure, BadSetting.class);
        if (wrong != null) {
            printError(err, wrong.getMessage());
            return USAGE_ERROR;
        }
        if (System.getenv("MUSTER_LOG") != null) {
            failure.printStackTrace(err);
        }
        printError(
                err,
                failure instanceof CommandFailure
                        ? failure.getMessage()
                        : "failed: " + ExceptionUtils.getRootCause(failure) + " (MUSTER_LOG=info shows more)");
        return exitCode;
    }

    private static void printError(PrintWriter err, @Nullable String message) {
        err.println("muster: " + TerminalText.safe(String.valueOf(message)));
    }
}
