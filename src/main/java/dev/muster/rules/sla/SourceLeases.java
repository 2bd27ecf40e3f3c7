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
 * Decides which time is measured.
 *
 * <p>A source that loses contact holds its clock, and when it is back the clock jumps. Its reports meanwhile carry the
 * time before the jump, so they end its lease there, and the jump is left out.
 */
public final class SourceLeases {
    private SourceLeases() {}

    /** What a source's report at this clock time means for measuring, in a job with so many sources: one event for each shard. */
    public static List<SlaEvent> events(SourceStatus status, long clock, int sources, Policy policy) {
        long patience = policy.settings(Rule.SOURCE_STALE, Subject.CLUSTER, Map.of())
                .hold()
                .toMillis();
        long until = switch (status.state()) {
            // A Kafka topic stays live when its sender dies. Only the last heartbeat grows old.
            case LIVE -> requireNonNullElse(status.lastHeard(), clock) + patience;
            case CATCHING_UP -> status.keepsTimes() ? RuleContext.NEVER : clock;
            // The next run may go on with the replay.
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
        return IntStream.range(0, SlaShards.COUNT)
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
        // A source that was taken out of the settings never reports again, and must not stop the measuring for good.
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
