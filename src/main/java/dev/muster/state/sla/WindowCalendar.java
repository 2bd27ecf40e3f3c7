package dev.muster.state.sla;

import java.util.HashMap;
import java.util.Map;

/** The maintenance windows. Each shard of {@code sla} has a copy. */
public final class WindowCalendar {
    /** By id. One that has ended or was deleted stays for a retention, so that an older update cannot bring it back. */
    public Map<String, Window> windows = new HashMap<>();

    /** When the windows that are silences lapse. */
    public long silencesUntil;
}
