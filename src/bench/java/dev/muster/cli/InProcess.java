package dev.muster.cli;

import java.io.PrintWriter;
import java.io.StringWriter;

/** Lets the benchmark repeat a command in one JVM, to measure it warm. */
public final class InProcess {
    private InProcess() {}

    /** Runs a command that must succeed, and returns what it has printed. */
    public static String run(String... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        if (Main.execute(new PrintWriter(out), new PrintWriter(err), arguments) != 0) {
            throw new IllegalStateException(err.toString());
        }
        return out.toString();
    }
}
