package dev.muster.rules.sla;

import static java.util.Objects.requireNonNullElse;

import dev.muster.input.update.SourceStatus;
import dev.muster.log.row.SourceState;
import dev.muster.rules.Policy;
import dev.muster.rules.RuleContext;
import dev.muster.state.sla.SlaClock;
import dev.muster.state.sla.SlaEvent;
import dev.muster.state.sla.SlaEventBuilder;
import dev.muster.state.sla.SourceLease;
import dev.muster.state.sla.SourceLeaseBuilder;
import dev.muster.state.violation.Rule;
import dev.muster.state.violation.Subject;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Decides which time counts for the SLA figures. Each report of a source renews a lease, and time is measured only
 * while all leases hold.
 *
 * <p>A disconnected source holds its watermark, which jumps on reconnection. Its reports carry the held time and end
 * its lease there, so the gap is not measured.
 */
public final class SourceLeases {
    private SourceLeases() {}

    /** Converts the report of one of the job's {@code sources} into a lease event for each shard. */
    public static List<SlaEvent> events(SourceStatus status, long clock, int sources, Policy policy) {
        long timeout = policy.settings(Rule.SOURCE_STALE, Subject.CLUSTER, Map.of())
                .hold()
                .toMillis();
        long until = switch (status.state()) {
            // The lease runs from the last heartbeat, since a Kafka source stays LIVE when its producer dies.
            case LIVE -> requireNonNullElse(status.lastHeard(), clock) + timeout;
            case CATCHING_UP -> status.keepsTimes() ? RuleContext.NEVER : clock;
            // No expiry, since a later run may continue the replay.
            case ENDED -> RuleContext.NEVER;
            case STALE -> clock;
        };
        SourceLease lease = SourceLeaseBuilder.builder()
                .source(status.source())
                .until(until)
                .live(status.state() == SourceState.LIVE)
                .ended(status.state() == SourceState.ENDED)
                .gaps(status.gaps())
                .build();
        SlaEventBuilder event =
                SlaEventBuilder.builder().clock(clock).lease(lease).sources(sources);
        return IntStream.range(0, SlaLogic.SHARDS)
                .mapToObj(shard -> event.shard(shard).build())
                .toList();
    }

    static void renew(SlaClock clock, SourceLease lease, int sources) {
        boolean recovering = clock.leases.stream()
                .filter(last -> last.source().equals(lease.source()))
                .anyMatch(last -> lease.gaps() > last.gaps() || (last.recovering() && !lease.live()));
        clock.leases.removeIf(last -> last.source().equals(lease.source()));
        clock.leases.add(
                SourceLeaseBuilder.builder(lease).recovering(recovering).build());
        // Evict the least recently renewed: a source removed from the settings would otherwise stop the measuring for
        // ever.
        while (clock.leases.size() > sources) {
            clock.leases.remove(0);
        }
    }

    /** The clock time up to which every source can be trusted. */
    static long trustedUntil(SlaClock clock) {
        long until = RuleContext.NEVER;
        for (SourceLease lease : clock.leases) {
            until = Math.min(until, lease.recovering() ? 0 : lease.until());
        }
        return until;
    }
}
