package dev.muster.local;

import dev.muster.config.Endpoint;
import dev.muster.config.Settings;
import dev.muster.log.row.SourcesRow;
import dev.muster.view.TerminalText;
import java.io.PrintWriter;

/** Tells on standard error how a local run is doing: each change of a live source, and on a terminal a running count. */
final class ProgressLine implements AutoCloseable {
    private static final String ERASE = "\r\033[K";

    private final PrintWriter err;
    private final boolean live;
    private final boolean terminal;
    private String sourceState = "";
    private boolean shown;

    ProgressLine(PrintWriter err, Settings settings) {
        this.err = err;
        this.live = settings.live();
        // Java cannot ask whether standard error alone is a terminal, so scripts/muster says. Records that go to the
        // same terminal would be cut up by the count.
        boolean sharesTerminal =
                settings.output() instanceof Endpoint.Standard && Boolean.getBoolean("muster.stdout.terminal");
        this.terminal = Boolean.getBoolean("muster.stderr.terminal") && !sharesTerminal;
    }

    void show(RunReport report) {
        SourcesRow sources = report.sources();
        if (live && sources != null) {
            // Why a source is out of contact comes from its own log line.
            String state = "Source: " + sources.state();
            if (!state.equals(sourceState)) {
                sourceState = state;
                close();
                err.println(TerminalText.safe(state));
            }
        }
        if (terminal) {
            err.print(ERASE + report.counts());
            err.flush();
            shown = true;
        }
    }

    /** Erases the running count. */
    @Override
    public void close() {
        if (shown) {
            err.print(ERASE);
            err.flush();
            shown = false;
        }
    }
}
