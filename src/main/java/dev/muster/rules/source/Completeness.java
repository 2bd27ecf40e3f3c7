package dev.muster.rules.source;

import dev.muster.input.update.SourceStatus;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/**
 * Tracks the time up to which all sources' data has been processed. A source's {@code completeTo} takes effect only
 * once the watermark passes the report that carried it, so the updates before it have arrived.
 */
public final class Completeness {
    private record Claim(String source, long completeTo, long clock) {}

    private final Map<String, Long> claimed = new HashMap<>();
    private final Map<String, Long> confirmed = new HashMap<>();
    private final List<Claim> unconfirmed = new ArrayList<>();

    public void hear(SourceStatus sourceStatus, long clock) {
        Long completeTo = sourceStatus.completeTo();
        if (completeTo != null && !completeTo.equals(claimed.put(sourceStatus.source(), completeTo))) {
            confirmed.putIfAbsent(sourceStatus.source(), 0L);
            unconfirmed.add(new Claim(sourceStatus.source(), completeTo, clock));
        }
    }

    /** The time up to which all sources are complete at this watermark; 0 if there is none. */
    public long at(long watermark) {
        for (Iterator<Claim> waiting = unconfirmed.iterator(); waiting.hasNext(); ) {
            Claim claim = waiting.next();
            if (claim.clock() <= watermark) {
                confirmed.put(claim.source(), claim.completeTo());
                waiting.remove();
            }
        }
        return confirmed.values().stream().reduce(watermark, Math::min);
    }
}
