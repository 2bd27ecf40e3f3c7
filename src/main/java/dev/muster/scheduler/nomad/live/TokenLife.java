package dev.muster.scheduler.nomad.live;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** When an ACL token was created, and when it expires. */
record TokenLife(Instant created, Instant expires) {
    private static final Duration NOTICE = Duration.ofDays(3);

    /** A clause for people, once under a tenth of the life is left. Whatever rotates a token does so before that. */
    @Nullable
    String risk(Instant now) {
        Duration left = Duration.between(now, expires);
        return left.compareTo(NOTICE) < 0
                        && left.compareTo(Duration.between(created, expires).dividedBy(10)) < 0
                ? "the Nomad token expires at " + expires.truncatedTo(ChronoUnit.SECONDS)
                : null;
    }
}
