package dev.muster.connector.alertmanager;

import dev.muster.state.violation.AlertState;
import dev.muster.state.violation.Violation;
import dev.muster.state.violation.ViolationBuilder;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The life of one label set's alert.
 *
 * <pre>
 * unannounced --the newest episode fires and holds, gate open--> firing --it resolves, gate open--> resolved
 * resolved --a newer episode fires, gate open--> firing
 * firing, resolved --the lease runs out--> unannounced
 * </pre>
 *
 * <p>Deliveries are not tracked. A firing alert is resent at every renewal, and a resolution until the last lease ends,
 * when Alertmanager expires the alert anyway. So a lost request or a restore loses nothing.
 *
 * @param state what to keep; null once the episode is over and Alertmanager cannot hold it any more
 * @param send what to tell Alertmanager now
 */
record Lease(@Nullable AlertState state, @Nullable Violation send, long end) {

    /** Records a violation as the newest episode, unless it is the resolution of an earlier one. */
    static AlertState note(@Nullable AlertState state, Violation violation) {
        if (state == null) {
            return new AlertState(violation, null, 0);
        }
        boolean outdated =
                !violation.firing() && violation.since() < state.newest().since();
        return outdated ? state : new AlertState(violation, state.announced(), state.leaseEnd());
    }

    /**
     * Decides what Alertmanager should hear now.
     *
     * @param gateOpen whether the newest episode describes the present; if not, Alertmanager's view is kept as it is
     */
    static Lease renew(AlertState state, boolean gateOpen, long now, Duration length) {
        Violation newest = state.newest();
        Violation announced = now < state.leaseEnd() ? state.announced() : null;
        // A wait that was due while Muster could not see ends before the missed updates are applied. If that leaves its
        // episode clearing, it must page nobody.
        if (gateOpen && newest.firing() && newest.until() == null) {
            announced = newest;
        } else if (gateOpen && !newest.firing() && announced != null && announced.firing()) {
            // Resolve the announced episode: the newest may have fired and resolved while the gate was closed.
            announced = ViolationBuilder.builder(announced)
                    .until(newest.until())
                    .resolvedAt(newest.resolvedAt())
                    .build();
        }
        if (announced == null) {
            return unannounced(newest);
        }
        long end = announced.firing() ? now + length.toMillis() : state.leaseEnd();
        // After a restore Alertmanager may hold a newer episode with these labels, which a resolution would end.
        boolean withheld = !announced.firing() && !gateOpen;
        return new Lease(new AlertState(newest, announced, end), withheld ? null : announced, end);
    }

    static Lease unannounced(Violation newest) {
        return new Lease(newest.firing() ? new AlertState(newest, null, 0) : null, null, 0);
    }
}
