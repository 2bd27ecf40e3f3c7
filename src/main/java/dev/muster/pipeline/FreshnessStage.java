package dev.muster.pipeline;

import static java.util.Objects.requireNonNullElse;

import dev.muster.model.Pulse;
import dev.muster.model.SourceState;
import dev.muster.model.SourcesRow;
import dev.muster.rules.LiveSources;
import dev.muster.state.FreshnessState;
import java.io.IOException;
import java.time.Instant;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.streaming.api.TimerService;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.util.Collector;

/** Writes the {@code sources} row and judges {@code source-stale}, under one key that never ends. */
final class FreshnessStage extends KeyedProcessFunction<String, Pulse, RowChange> {
    private static final long serialVersionUID = 1L;
    private static final long TICK_MILLIS = 1000;

    private final Wiring wiring;

    private transient ValueState<FreshnessState> stored;
    private transient LiveSources sources;

    FreshnessStage(Wiring wiring) {
        this.wiring = wiring;
    }

    @Override
    public void open(OpenContext context) {
        stored = getRuntimeContext().getState(new ValueStateDescriptor<>("freshness", FreshnessState.class));
        sources =
                new LiveSources(wiring.liveSources(), wiring.policy(), wiring.live() ? System.currentTimeMillis() : 0);
    }

    @Override
    public void processElement(Pulse pulse, Context context, Collector<RowChange> out) {
        if (wiring.live()) {
            sources.hearAndTrack(
                    pulse, context.timestamp(), context.timerService().currentProcessingTime());
            scheduleTick(context.timerService());
            return;
        }
        Instant clock = Instant.ofEpochMilli(context.timestamp());
        Instant end = pulse.state() == SourceState.ENDED && pulse.lastHeard() != null ? clock : null;
        new Outlets(context.timestamp(), wiring, out, context)
                .put(new SourcesRow(pulse.state(), end, pulse.gaps(), end, null));
    }

    @Override
    public void onTimer(long time, OnTimerContext context, Collector<RowChange> out) throws IOException {
        if (!wiring.live()) {
            return;
        }
        TimerService timers = context.timerService();
        long watermark = timers.currentWatermark();
        stored.update(sources.judge(
                requireNonNullElse(stored.value(), FreshnessState.INITIAL),
                watermark == Long.MIN_VALUE || watermark == Long.MAX_VALUE ? null : watermark,
                new Outlets(timers.currentProcessingTime(), wiring, out, context)));
        scheduleTick(timers);
    }

    private static void scheduleTick(TimerService timers) {
        timers.registerProcessingTimeTimer((timers.currentProcessingTime() / TICK_MILLIS + 1) * TICK_MILLIS);
    }
}
