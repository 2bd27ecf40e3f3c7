package dev.muster.connector.alertmanager;

import dev.muster.config.AlertSettings;
import dev.muster.input.update.Trust;
import dev.muster.serial.CompactType;
import dev.muster.state.violation.AlertState;
import dev.muster.state.violation.Rule;
import dev.muster.state.violation.Violation;
import java.io.IOException;
import java.time.Duration;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.operators.ProcessingTimeService;
import org.apache.flink.api.common.state.CheckpointListener;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.streaming.api.TimerService;
import org.apache.flink.streaming.api.functions.co.KeyedBroadcastProcessFunction;
import org.apache.flink.streaming.api.operators.StreamingRuntimeContext;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/**
 * Keeps each label set's {@link Lease}, and renews it on processing time.
 *
 * <p>A key's state is removed when its episode resolves or, if Alertmanager was told of it, when its last lease ends.
 */
final class AlertStage extends KeyedBroadcastProcessFunction<String, Violation, Trust, Void>
        implements CheckpointListener {
    private static final long serialVersionUID = 1L;
    private static final long TICK_MILLIS = 1000;

    /** A replay has no later renewal, so it waits for its last alerts. */
    private static final Duration REPLAY_TIMEOUT = Duration.ofSeconds(10);

    private final ValueStateDescriptor<AlertState> descriptor =
            new ValueStateDescriptor<>("alert", CompactType.of(AlertState.class));
    private final String cluster;
    private final AlertSettings settings;
    private final boolean live;
    private final Duration withheldLimit;
    private final AlertQueue.Opener alertQueues;

    private transient ValueState<AlertState> stored;
    private transient AlertQueue alertQueue;
    private transient AlertGate gate;
    private transient OwnAlerts ownAlerts;
    private transient boolean renewedSinceStart;

    /** @param withheldLimit the {@code for} of {@code source-stale} */
    AlertStage(
            String cluster,
            AlertSettings settings,
            boolean live,
            Duration withheldLimit,
            AlertQueue.Opener alertQueues) {
        this.withheldLimit = withheldLimit;
        this.cluster = cluster;
        this.settings = settings;
        this.live = live;
        this.alertQueues = alertQueues;
    }

    @Override
    public void open(OpenContext context) {
        stored = getRuntimeContext().getState(descriptor);
        alertQueue =
                alertQueues.open(settings, getRuntimeContext().getMetricGroup().addGroup("muster"));
        // A function's timers belong to a key, and this one must fire when nothing arrives at all.
        ProcessingTimeService time = ((StreamingRuntimeContext) getRuntimeContext()).getProcessingTimeService();
        gate = new AlertGate(withheldLimit, time.getCurrentProcessingTime());
        ownAlerts = new OwnAlerts(cluster, settings, alertQueue);
        if (live) {
            tick(time);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Flink fails the task if a timer throws.
    private void tick(ProcessingTimeService time) {
        long now = time.getCurrentProcessingTime();
        ownAlerts.update(gate, now);
        time.registerTimer((now / TICK_MILLIS + 1) * TICK_MILLIS, due -> tick(time));
    }

    @Override
    public void processElement(Violation violation, ReadOnlyContext context, Collector<Void> out) throws IOException {
        keep(renew(Lease.note(stored.value(), violation), context.currentProcessingTime()), context.timerService());
    }

    @Override
    public void onTimer(long time, OnTimerContext context, Collector<Void> out) throws IOException {
        AlertState state = stored.value();
        if (state != null) {
            keep(renew(state, context.currentProcessingTime()), context.timerService());
        }
    }

    @Override
    public void processBroadcastElement(Trust trust, Context context, Collector<Void> out) throws Exception {
        long now = context.currentProcessingTime();
        if (gate.observe(trust, context.currentWatermark()) || !renewedSinceStart) {
            renewedSinceStart = true;
            context.applyToKeyedState(descriptor, (key, state) -> {
                AlertState after = renew(state.value(), now);
                // State cannot be cleared while Flink iterates the keys, so the timer clears a key that has ended.
                if (after != null) {
                    state.update(after);
                }
            });
        }
    }

    @Override
    public void notifyCheckpointComplete(long checkpoint) {
        ownAlerts.checkpointCompleted();
    }

    @Override
    public void close() throws InterruptedException {
        // Flink closes a function whose open has failed too.
        if (alertQueue != null) {
            alertQueue.close(live ? Duration.ZERO : REPLAY_TIMEOUT);
        }
    }

    private @Nullable AlertState renew(AlertState state, long now) {
        if (settings.urls().isEmpty()) {
            return Lease.unannounced(state.newest()).state();
        }
        // The rules on the sources run on the wall clock, so they are never history.
        Rule rule = state.newest().rule();
        boolean gateOpen =
                gate.passes(state.newest()) || !live || rule == Rule.SOURCE_STALE || rule == Rule.SOURCE_AT_RISK;
        Lease lease = Lease.renew(state, gateOpen, now, settings.lease());
        if (lease.send() != null) {
            Alert alert = Alert.of(lease.send(), cluster, now, lease.end()).linkedTo(settings.pageUrl());
            // The gate stays open in a job that is paused or stuck.
            boolean sees = gateOpen && gate.isFed(now) && gate.overdue(now) == null;
            boolean clearing = state.newest().firing() && state.newest().until() != null;
            if ((!sees || clearing) && lease.send().equals(state.announced())) {
                alertQueue.extend(alert, lease.end());
            } else {
                alertQueue.post(alert, lease.end());
            }
        }
        return lease.state();
    }

    private void keep(@Nullable AlertState state, TimerService timers) throws IOException {
        // Aligned to the period, so that Flink deduplicates a key's timers and renewals share requests.
        long period = settings.renew().toMillis();
        long next = (timers.currentProcessingTime() / period + 1) * period;
        if (state == null) {
            stored.clear();
            timers.deleteProcessingTimeTimer(next);
        } else {
            stored.update(state);
            timers.registerProcessingTimeTimer(next);
        }
    }
}
