package dev.muster.cli;

import dev.muster.config.Settings;
import dev.muster.local.LocalRun;
import dev.muster.local.RunReport;
import dev.muster.view.TerminalText;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
        name = "run",
        description = "Runs the job on a local mini-cluster.",
        footer = {
            "  muster run --input events.ndjson --output out",
            "  muster run --input - < events.ndjson",
            "  muster run --nomad http://127.0.0.1:4646 --output out --state state",
            "  muster run --config muster.yaml --alertmanager http://127.0.0.1:9093"
        })
final class RunCommand implements Callable<Integer> {
    @Mixin
    private RunOptions options;

    @Spec
    private CommandSpec spec;

    @Override
    public Integer call() throws Exception {
        Settings settings = options.settings();
        PrintWriter err = spec.commandLine().getErr();
        try (RunReport report = new RunReport()) {
            boolean stopped = new LocalRun(settings, report, err).execute();
            report.summary(stopped).forEach(line -> err.println(TerminalText.safe(line)));
            return report.nothingReadable() ? Main.FAILED : 0;
        }
    }
}
