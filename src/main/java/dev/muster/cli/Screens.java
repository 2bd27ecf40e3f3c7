package dev.muster.cli;

import dev.muster.view.terminal.Screen;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** Connects a command's standard output to the terminal views. */
final class Screens {
    private Screens() {}

    /** In colour where picocli finds a terminal that takes it. Without {@code all}, long tables are cut. */
    static Screen of(CommandSpec spec, boolean all) {
        CommandLine command = spec.commandLine();
        return new Screen(command.getOut(), command.getColorScheme().ansi().enabled(), all);
    }
}
