package dev.muster.connector.alertmanager;

import dev.muster.config.AlertSettings;
import dev.muster.input.update.SourceStatus;
import dev.muster.input.update.Trust;
import dev.muster.log.row.SourceState;
import dev.muster.rules.Policy;
import dev.muster.rules.RecordingContext;
import dev.muster.rules.source.FreshnessLogic;
import dev.muster.state.source.FreshnessState;
import dev.muster.state.violation.Violation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.streaming.api.operators.co.CoBroadcastWithKeyedOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.util.KeyedTwoInputStreamOperatorTestHarness;
import org.jspecify.annotations.Nullable;

/** The alert stage in Flink's harness, behind the account of one source, with a clock that the test moves and a mailbox that it reads. */
final class StageRun implements AlertQueue {
    static final long START = 3_600_000;

    static final Duration STALE_AFTER = Duration.ofSeconds(90);

    final List<Alert> unconfirmed = new ArrayList<>();

    private final FreshnessLogic freshness;
    private final RecordingContext judged = new RecordingContext();
    private long sourceWatermark;
    private final List<Alert> posted = new ArrayList<>();
    private final KeyedTwoInputStreamOperatorTestHarness<String, Violation, Trust, Void> harness;

    StageRun(AlertSettings settings, boolean live, long now, @Nullable OperatorSubtaskState restored) throws Exception {
        AlertStage stage = new AlertStage("prod", settings, live, STALE_AFTER, (ignored, metrics) -> this);
        harness = new KeyedTwoInputStreamOperatorTestHarness<>(
                new CoBroadcastWithKeyedOperator<>(stage, List.of()), Alert::key, null, Types.STRING);
        freshness = new FreshnessLogic(1, Policy.DEFAULTS, FreshnessState.INITIAL, now);
        harness.setProcessingTime(now);
        if (restored != null) {
            harness.initializeState(restored);
        }
        harness.open();
    }

    long now() {
        return harness.getProcessingTime();
    }

    void send(Violation... violations) throws Exception {
        for (Violation violation : violations) {
            harness.processElement1(violation, violation.firedAt());
        }
    }

    void watermark(long time) throws Exception {
        sourceWatermark = time;
        harness.processBothWatermarks(new Watermark(time));
    }

    /** The source reports. If it is live, that may overtake its watermark on the way here. */
    void row(SourceState state) throws Exception {
        sourceWatermark = state == SourceState.LIVE ? now() : sourceWatermark;
        SourceStatus status = SourceStatus.of("kafka:updates", state)
                .lastHeard(now())
                .gainedAt(now())
                .keepsTimes(true)
                .build();
        freshness.advance(sourceWatermark, span -> {});
        freshness.hear(status, sourceWatermark + 1, now(), span -> {});
        Trust trust = freshness.trust(now());
        freshness.judge(trust, judged.at(now()));
        send(judged.violations.toArray(Violation[]::new));
        judged.violations.clear();
        verdict(trust);
    }

    void verdict(Trust trust) throws Exception {
        harness.processElement2(trust, now());
    }

    void catchUp() throws Exception {
        watermark(now());
        row(SourceState.LIVE);
    }

    /** Lets time pass with a report each second, and a watermark that follows at a distance. */
    void pass(int seconds, SourceState state, long lagMillis) throws Exception {
        for (int i = 0; i < seconds; i++) {
            passInSilence(1);
            watermark(now() - lagMillis);
            row(state);
        }
    }

    void passInSilence(int seconds) throws Exception {
        for (int i = 0; i < seconds; i++) {
            harness.setProcessingTime(now() + 1000);
        }
    }

    /** The alerts of this name that were posted since the last call. */
    List<Alert> take(String name) {
        List<Alert> taken = posted.stream()
                .filter(alert -> alert.labels().get("alertname").equals(name))
                .toList();
        posted.removeAll(taken);
        return taken;
    }

    /** The same, each as "firing" or "resolved". */
    List<String> statuses(String name) {
        return take(name).stream()
                .map(alert -> alert.endsAt().toEpochMilli() > now() ? "firing" : "resolved")
                .toList();
    }

    OperatorSubtaskState snapshot() throws Exception {
        return harness.snapshot(1, now());
    }

    void completeCheckpoint() throws Exception {
        harness.notifyOfCompletedCheckpoint(1);
    }

    int statesAndTimers() {
        return harness.numKeyedStateEntries() + harness.numProcessingTimeTimers() + harness.numEventTimeTimers();
    }

    void stop() throws Exception {
        harness.close();
    }

    @Override
    public void post(Alert alert, long expires) {
        posted.add(alert);
    }

    @Override
    public void extend(Alert alert, long expires) {
        posted.add(alert);
        unconfirmed.add(alert);
    }

    @Override
    public void close(Duration patience) {}
}
