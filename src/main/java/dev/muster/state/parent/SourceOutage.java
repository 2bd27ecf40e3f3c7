package dev.muster.state.parent;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Whether the sources let Muster see the children of periodic jobs as they come and go. */
public final class SourceOutage {
    /** The sources through which it cannot. */
    public List<String> unreachable = new ArrayList<>();

    /** How often each source has lost updates, if ever. */
    public Map<String, Long> gaps = new HashMap<>();

    /** Whether the parents were last told to wait. */
    public boolean suspended;

    /** Whether there is a gap that they have not been told of. */
    public boolean lost;
}
