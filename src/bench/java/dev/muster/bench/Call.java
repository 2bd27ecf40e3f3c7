package dev.muster.bench;

import dev.muster.testing.Child;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * One run of a program, timed by the shell.
 *
 * @param cpuSeconds user and system time, with that of the processes that it started
 */
record Call(List<String> command, double wallSeconds, double cpuSeconds, int exitCode, String out, String err) {
    /** Undoes the JVM options that {@link Child} gives the launcher to make tests cheap. */
    static final Map<String, String> AS_A_USER = Map.of("MUSTER_JAVA_OPTS", "");

    private static final List<String> TIMED = List.of("bash", "-c", "TIMEFORMAT='%3R %3U %3S'; time \"$@\"", "bash");
    private static final int SHOWN_CHARACTERS = 2_000;

    static Call run(List<String> command) {
        List<String> timed = new ArrayList<>(TIMED);
        timed.addAll(command);
        try (Child child = Child.start(timed, AS_A_USER)) {
            int exitCode = child.awaitExit();
            String err = child.stderr().stripTrailing();
            int lastLine = err.lastIndexOf('\n') + 1;
            // The locale may have a decimal comma.
            String[] seconds = err.substring(lastLine).replace(',', '.').split(" ", -1);
            return new Call(
                    command,
                    Double.parseDouble(seconds[0]),
                    Double.parseDouble(seconds[1]) + Double.parseDouble(seconds[2]),
                    exitCode,
                    child.stdout(),
                    err.substring(0, lastLine));
        }
    }

    /** Ends the benchmark unless the answer is right, so that a fast failure never becomes a figure. */
    Call require(boolean right) {
        if (!right) {
            throw new BenchFailure("%s gave a wrong answer, with exit code %d:%n%s%s"
                    .formatted(
                            String.join(" ", command),
                            exitCode,
                            err,
                            out.substring(0, Math.min(out.length(), SHOWN_CHARACTERS))));
        }
        return this;
    }

    Call requireSuccess() {
        return require(exitCode == 0);
    }

    /** For a request, whose work another process does. */
    Call withCpuSeconds(double seconds) {
        return new Call(command, wallSeconds, seconds, exitCode, out, err);
    }
}
