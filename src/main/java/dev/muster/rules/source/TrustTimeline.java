package dev.muster.rules.source;

import dev.muster.state.source.FreshnessState;
import dev.muster.state.source.FreshnessStateBuilder;
import dev.muster.state.source.SourceLease;
import dev.muster.state.source.SourceLeaseBuilder;
import dev.muster.state.source.TrustSpan;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Merges the sources' leases, in clock order, into the spans of clock time for which all of them can be trusted.
 *
 * <p>A source that is out of contact holds its watermark, which jumps when it is back. Its reports carry the held time,
 * so the span ends before the jump, and the stages learn of that before their timers fire.
 */
final class TrustTimeline {
    /** Time for Nomad's clients to report again, for one round of check results, and for a sender to empty its queue. */
    private static final long LONGEST_RECHECK_MILLIS = 60_000;

    private final int sources;
    private final long holdMillis;
    private final List<SourceLease> current;
    private final List<SourceLease> later;
    private long trustedUntil = Long.MAX_VALUE;
    private long resumedAt;
    private long recheckedAt;

    /** @param holdMillis the {@code for} of {@code source-stale} */
    TrustTimeline(int sources, long holdMillis, FreshnessState restored) {
        this.holdMillis = holdMillis;
        this.sources = sources;
        current = new ArrayList<>(restored.leases());
        later = new ArrayList<>(restored.laterLeases());
    }

    void store(FreshnessStateBuilder state) {
        state.leases(List.copyOf(current)).laterLeases(List.copyOf(later));
    }

    /** A plain renewal extends the lease that still waits, so a source that holds the watermark costs no memory. */
    void add(SourceLease lease) {
        SourceLease last = last(later, lease.source());
        if (last != null && renews(last, lease)) {
            later.set(
                    later.lastIndexOf(last),
                    withUntil(last, lease.until() > lease.from() ? lease.until() : last.until()));
            return;
        }
        int place = later.size();
        while (place > 0 && later.get(place - 1).from() > lease.from()) {
            place--;
        }
        later.add(place, lease);
    }

    private static boolean renews(SourceLease last, SourceLease next) {
        boolean seamless = last.until() > last.from()
                ? last.until() >= next.from() && next.until() > next.from()
                : next.until() <= next.from();
        return seamless
                && last.equals(SourceLeaseBuilder.builder(next)
                        .from(last.from())
                        .until(last.until())
                        .build());
    }

    private static SourceLease withUntil(SourceLease lease, long until) {
        return SourceLeaseBuilder.builder(lease).until(until).build();
    }

    /** Gives the spans that begin by the instant after the watermark. */
    void advance(long watermark, Consumer<TrustSpan> spans) {
        while (!later.isEmpty() && later.get(0).from() - 1 <= watermark) {
            SourceLease lease = later.remove(0);
            SourceLease last = last(current, lease.source());
            boolean lost = last == null ? lease.incomplete() : lease.gaps() > last.gaps();
            boolean recovering = !lease.live() && (lost || lease.recovering() || (last != null && last.recovering()));
            current.remove(last);
            current.add(SourceLeaseBuilder.builder(lease).recovering(recovering).build());
            // A source that was taken out of the settings would otherwise end the trust for ever.
            while (current.size() > sources) {
                current.remove(0);
            }
            long until = current.stream()
                    .mapToLong(each -> each.recovering() ? 0 : each.until())
                    .min()
                    .orElseThrow();
            follow(lease.from(), until);
            spans.accept(new TrustSpan(lease.from(), until, lost, lease.ended()));
        }
    }

    private void follow(long from, long until) {
        if (until <= from) {
            trustedUntil = Math.min(trustedUntil, from);
            return;
        }
        if (trustedUntil < from) {
            resumedAt = from;
            long unseen = from - trustedUntil;
            // The recheck withholds alerts too, which may not go on unannounced for longer than source-stale allows.
            long allowed = unseen < holdMillis ? holdMillis - unseen : holdMillis;
            recheckedAt = Math.max(recheckedAt, from + Math.min(Math.min(unseen, allowed), LONGEST_RECHECK_MILLIS));
        }
        trustedUntil = until;
    }

    /** The end of the last stretch that could not be trusted; 0 if this run has had none. */
    long resumedAt() {
        return resumedAt;
    }

    /** By when what changed in that stretch should be known. A short one hides little, so it takes no longer than itself. */
    long recheckedAt() {
        return recheckedAt;
    }

    private static @Nullable SourceLease last(List<SourceLease> leases, String source) {
        return leases.stream()
                .filter(lease -> lease.source().equals(source))
                .reduce((earlier, next) -> next)
                .orElse(null);
    }
}
