package dev.muster.cli;

import dev.muster.config.BadSetting;
import dev.muster.config.Settings;
import dev.muster.local.SettingsCheck;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
        name = "check",
        description = {
            "Checks the settings and options of a run, and starts nothing.",
            "It looks for the token, password and certificate files, and warns of an override that can"
                    + " never apply. It contacts no server, so it does not find a wrong address or token."
        },
        footer = {"  muster check --config muster.yaml", "  muster check --config muster.yaml --output out"})
final class CheckCommand implements Callable<Integer> {
    @Mixin
    private RunOptions options;

    @Spec
    private CommandSpec spec;

    @Override
    public Integer call() {
        if (spec.commandLine().getParseResult().matchedOptions().isEmpty()) {
            throw new BadSetting("there is nothing to check: give --config FILE");
        }
        Settings settings = options.settings();
        SettingsCheck.offline(settings);
        settings.policy()
                .hiddenOverrides()
                .forEach(warning -> spec.commandLine().getErr().println("muster: warning: " + warning));
        spec.commandLine().getOut().println("The settings are valid. No server was contacted.");
        return 0;
    }
}
