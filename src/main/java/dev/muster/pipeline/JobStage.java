package dev.muster.pipeline;

import dev.muster.format.Formats;
import dev.muster.model.Disruption;
import dev.muster.model.Update;
import dev.muster.rules.Ledger;
import dev.muster.rules.Store;
import dev.muster.rules.job.JobLedger;

/** The "by job" stage. A job's updates come from one place in order, so it applies them on arrival. */
final class JobStage extends Stage<Update> {
    private static final long serialVersionUID = 1L;

    JobStage(Wiring wiring) {
        super(wiring);
    }

    @Override
    Ledger<Update> ledger(Store store) {
        return new JobLedger(
                store,
                wiring.policy(),
                (update, history) -> Formats.named(update.format()).step(update, history));
    }

    @Override
    void accept(Update update, Turn turn) {
        long clock = turn.context.timestamp();
        Disruption request = update.disruption();
        if (request != null && !request.sourcesLive()) {
            // It must not end the job's waits while the source that could refute them is out of contact.
            long watermark = turn.context.timerService().currentWatermark();
            clock = watermark == Long.MIN_VALUE && turn.progress.clock == 0
                    ? clock
                    : Math.min(clock, Math.max(watermark, 0) + 1);
        }
        turn.apply(update, clock);
    }
}
