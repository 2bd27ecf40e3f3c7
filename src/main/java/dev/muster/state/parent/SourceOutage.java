package dev.muster.state.parent;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The state of {@code schedules}: the source outages that hide the children of periodic jobs. */
public final class SourceOutage {
    /** The sources that are disconnected, or still catching up after that. */
    public List<String> unreachable = new ArrayList<>();

    /** How often each source has lost updates, if ever. */
    public Map<String, Long> gaps = new HashMap<>();

    /** Whether the last event sent to the parents was SUSPENDED. */
    public boolean suspended;

    /** Whether updates were lost, and RESTARTED is yet to be sent to the parents. */
    public boolean lost;
}
