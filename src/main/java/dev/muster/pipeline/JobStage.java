package dev.muster.pipeline;

import dev.muster.format.Formats;
import dev.muster.model.Disruption;
import dev.muster.model.Update;
import dev.muster.rules.Ledger;
import dev.muster.rules.Store;
import dev.muster.rules.job.JobLedger;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/** The "by job" stage. A job's updates come from one place in order, so it applies them on arrival. */
final class JobStage extends Stage<Update, OpenKey<Update>> {
    private static final long serialVersionUID = 1L;

    JobStage(Wiring wiring) {
        super(wiring);
    }

    @Override
    OpenKey<Update> openKey(String name) {
        return new OpenKey<>(name, this);
    }

    @Override
    Ledger<Update> ledger(Store store) {
        return new JobLedger(
                store,
                wiring.policy(),
                (update, history) -> Formats.named(update.format()).step(update, history));
    }

    @Override
    void accept(StreamRecord<Update> update, OpenKey<Update> job) {
        long clock = update.getTimestamp();
        Disruption request = update.getValue().disruption();
        if (request != null && !request.sourcesLive() && (watermark() != Long.MIN_VALUE || job.progress.clock != 0)) {
            // It must not end the job's waits while the source that could refute them is out of contact.
            clock = Math.min(clock, Math.max(watermark(), 0) + 1);
        }
        job.apply(update.getValue(), clock);
    }
}
