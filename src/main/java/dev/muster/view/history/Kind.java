package dev.muster.view.history;

import dev.muster.log.row.StreamName;
import dev.muster.state.Labels;

/** What an event is about. Within one instant events are listed in this order, which puts causes before effects. */
public enum Kind {
    BLIND(StreamName.SOURCES, "blind periods"),
    WINDOW(StreamName.MAINTENANCE, "maintenance windows"),
    NODE(StreamName.NODE_STATUS, "node events"),
    RELEASE(StreamName.JOB_STATS, "releases"),
    EPISODE(StreamName.SLA_VIOLATIONS, "episodes");

    private final StreamName streamName;
    private final String plural;

    Kind(StreamName streamName, String plural) {
        this.streamName = streamName;
        this.plural = plural;
    }

    /** The stream that its events are taken from. */
    StreamName streamName() {
        return streamName;
    }

    public String plural() {
        return plural;
    }

    @Override
    public String toString() {
        return Labels.kebab(this);
    }
}
