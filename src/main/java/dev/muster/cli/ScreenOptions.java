package dev.muster.cli;

import dev.muster.view.terminal.Screen;
import java.io.PrintWriter;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/** How a command prints its answer. */
class ScreenOptions {
    @Option(
            names = "--json",
            description = "Print one JSON object on one line, never cut. Its fields are described in"
                    + " docs/schemas/answers.schema.json.")
    boolean json;

    /** The same for a command whose text is cut by default. */
    static final class Cut extends ScreenOptions {
        @Option(names = "--all", description = "Print long lists in full.")
        private boolean all;

        @Override
        Screen screen(PrintWriter out, boolean colour) {
            return new Screen(out, colour, all);
        }
    }

    /** Whether picocli finds a terminal that takes colours. */
    static boolean colour(CommandSpec command) {
        return command.commandLine().getColorScheme().ansi().enabled();
    }

    Screen screen(PrintWriter out, boolean colour) {
        return new Screen(out, colour, true);
    }

    void print(Screen screen, Object answer, Runnable asText) {
        if (json) {
            screen.json(answer);
        } else {
            asText.run();
        }
    }
}
