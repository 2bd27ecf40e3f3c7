package dev.muster.rules.source;

import dev.muster.input.update.SourceStatus;
import dev.muster.log.row.SourceState;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/**
 * Delays a source's LIVE report until the watermark shows that the updates read before it have arrived. Reports and
 * updates travel on different channels, so a report can overtake a backlog.
 */
public final class QueuedReports {
    private record Report(SourceStatus status, long clock, long received) {}

    private final LiveSources sources;
    private final List<Report> held = new ArrayList<>();

    public QueuedReports(LiveSources sources) {
        this.sources = sources;
    }

    /** Takes a report, whose {@code clock} time is just above the watermark that its source had emitted. */
    public void hear(SourceStatus status, long clock, long watermark, long now) {
        if (status.state() == SourceState.LIVE) {
            held.add(new Report(status, clock, now));
            release(watermark);
        } else {
            held.removeIf(report -> report.status().source().equals(status.source()));
            sources.hear(status, now);
        }
    }

    /** The state of the worst source, as far as its updates have arrived. */
    public SourceState state(long watermark, long now) {
        release(watermark);
        return sources.state(now);
    }

    private void release(long watermark) {
        for (Iterator<Report> reports = held.iterator(); reports.hasNext(); ) {
            Report report = reports.next();
            boolean arrived = report.clock() - 1 <= watermark;
            if (arrived) {
                sources.hear(report.status(), report.received());
            }
            // Also drop expired reports, to bound the list while another source holds the watermark back.
            if (arrived || held.get(held.size() - 1).received() - report.received() > LiveSources.REPORT_TTL_MILLIS) {
                reports.remove();
            }
        }
    }
}
