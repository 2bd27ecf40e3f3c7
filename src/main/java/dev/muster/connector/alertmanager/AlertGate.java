package dev.muster.connector.alertmanager;

import static java.util.Objects.requireNonNull;

import dev.muster.input.update.Trust;
import dev.muster.rules.SummaryText;
import dev.muster.state.violation.Violation;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Lets violations through once the {@link Trust} calls them current and they have come this far, and says when they have
 * been withheld for too long without {@code source-stale}. Nothing of it is restored.
 */
final class AlertGate {
    /** How long the backlog of a start may take while it is getting shorter. */
    private static final Duration START_LIMIT = Duration.ofMinutes(5);

    private final long limitMillis;
    private @Nullable Trust trust;

    /** The watermark of the oldest opening that has not taken effect. If the sources reached it, it is kept, so that
     * a brief one is not missed.
     */
    private @Nullable Long opensAt;

    /** Up to when the stages before this one are known to have kept up with the sources. */
    private long keptUpUntil;

    private long askedAt;
    private boolean open;

    /** @param limit the {@code for} of {@code source-stale} */
    AlertGate(Duration limit, long now) {
        limitMillis = limit.toMillis();
        keptUpUntil = now;
        askedAt = now;
    }

    /** Opens or closes the gate, given the next verdict and the watermark of the violations. Returns whether more pass now. */
    boolean observe(Trust verdict, long watermark) {
        boolean wasOpen = open;
        boolean wasRechecking = isRechecking();
        trust = verdict;
        boolean owed = opensAt != null && opensAt <= verdict.trustedUntil();
        opensAt = owed ? opensAt : verdict.currentAt();
        open = opensAt != null && watermark >= opensAt;
        if (opensAt == null || watermark >= verdict.trustedUntil()) {
            keptUpUntil = Math.max(keptUpUntil, verdict.judgedAt());
        } else if (open) {
            keptUpUntil = Math.max(keptUpUntil, watermark);
        }
        opensAt = open ? null : opensAt;
        return open && (!wasOpen || (wasRechecking && !isRechecking()));
    }

    /**
     * Whether a violation describes the present. Waits run on while Muster cannot see, and not all that it missed is known
     * at once afterwards, so an episode from then has to outlast the recheck.
     */
    boolean passes(Violation violation) {
        return open
                && !(isRechecking()
                        && violation.firing()
                        && violation.since() <= requireNonNull(trust).resumedAt());
    }

    private boolean isRechecking() {
        return trust != null && trust.judgedAt() < trust.recheckedAt();
    }

    /** Whether verdicts still come, so that the job is not stuck. */
    boolean isFed(long now) {
        return trust != null && now - trust.judgedAt() <= Trust.TTL_MILLIS;
    }

    /**
     * Why alerts are withheld, as a sentence, once that needs an alert from here. A stalled job cannot be left to {@code
     * source-stale}, whose violation may wait behind a checkpoint barrier.
     */
    @Nullable
    String overdue(long now) {
        // This is asked each second. A longer gap means that the whole process was frozen, which is no stall.
        keptUpUntil = now - askedAt > Trust.TTL_MILLIS ? now : keptUpUntil;
        askedAt = now;
        if (now - keptUpUntil >= limitMillis) {
            return "Muster's job has stalled since %s, so new alerts are withheld: its output takes no records, or it is overloaded."
                    .formatted(SummaryText.time(keptUpUntil));
        }
        if (trust == null
                || !isFed(now)
                || trust.blind()
                || now - trust.withheldSince() < Math.max(limitMillis, START_LIMIT.toMillis())) {
            return null;
        }
        return "Muster has been catching up with %s since %s, so new alerts are withheld: %s."
                .formatted(trust.source(), SummaryText.time(trust.withheldSince()), trust.cause());
    }
}
