package dev.muster.runtime;

import dev.muster.input.update.Disruption;
import dev.muster.input.update.Update;
import dev.muster.rules.KeyedLogic;
import dev.muster.rules.Store;
import dev.muster.rules.job.JobLogic;
import dev.muster.scheduler.Schedulers;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/** The "by job" stage. A job's updates come from one place in order, so it applies them on arrival. */
public final class JobStage extends MiniBatchOperator<Update, CachedKey<Update>> {
    private static final long serialVersionUID = 1L;

    public JobStage(StageConfig config) {
        super(config);
    }

    @Override
    CachedKey<Update> openKey(String name) {
        return new CachedKey<>(name, this);
    }

    @Override
    KeyedLogic<Update> logic(Store store) {
        return new JobLogic(
                store,
                config.policy(),
                (update, history) -> Schedulers.named(update.format()).step(update, history));
    }

    @Override
    void accept(StreamRecord<Update> update, CachedKey<Update> job) {
        long clock = update.getTimestamp();
        Disruption request = update.getValue().disruption();
        if (request != null && !request.sourcesLive() && (watermark() != Long.MIN_VALUE || job.progress.clock != 0)) {
            // It must not end the job's waits while the source that could refute them is out of contact.
            clock = Math.min(clock, Math.max(watermark(), 0) + 1);
        }
        job.apply(update.getValue(), clock);
    }
}
