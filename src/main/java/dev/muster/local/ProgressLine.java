package dev.muster.local;

import dev.muster.config.Endpoint;
import dev.muster.config.Settings;
import dev.muster.log.row.SourcesRow;
import dev.muster.view.TerminalText;
import java.io.PrintWriter;
import org.jspecify.annotations.Nullable;

/**
 * Tells on standard error how a local run is doing: each change of a live source, each tenth of a backtest, and on a
 * terminal a running count.
 */
final class ProgressLine implements AutoCloseable {
    private static final String ERASE = "\r\033[K";

    private final PrintWriter err;
    private final boolean live;
    private final boolean terminal;
    private final Endpoint.@Nullable Journal journal;
    private long tenths;
    private String sourceState = "";
    private boolean shown;

    ProgressLine(PrintWriter err, Settings settings) {
        this.err = err;
        this.live = settings.live();
        this.journal = settings.journalInput();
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
            err.print(ERASE + (journal == null ? report.counts() : replayed(percent(journal, report))));
            err.flush();
            shown = true;
        } else if (journal != null && percent(journal, report) / 10 > tenths) {
            tenths = percent(journal, report) / 10;
            err.println(replayed(10 * tenths));
        }
    }

    private static long percent(Endpoint.Journal journal, RunReport report) {
        long from = journal.from().toEpochMilli();
        return 100
                * Math.max(0, report.clock() - from)
                / Math.max(1, journal.until().toEpochMilli() - from);
    }

    private static String replayed(long percent) {
        return "Replayed " + Math.min(100, percent) + "% of it.";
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
