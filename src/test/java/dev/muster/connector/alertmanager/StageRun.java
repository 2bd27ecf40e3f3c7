package dev.muster.connector.alertmanager;

import dev.muster.config.AlertSettings;
import dev.muster.log.row.SourceState;
import dev.muster.log.row.SourcesRow;
import dev.muster.state.violation.Violation;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.streaming.api.operators.co.CoBroadcastWithKeyedOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.util.KeyedTwoInputStreamOperatorTestHarness;
import org.jspecify.annotations.Nullable;

/** The alert stage in Flink's harness, with a clock that the test moves and a mailbox that it reads. */
final class StageRun implements AlertQueue {
    static final long START = 3_600_000;

    private final List<Alert> posted = new ArrayList<>();
    private final KeyedTwoInputStreamOperatorTestHarness<String, Violation, SourcesRow, Void> harness;

    StageRun(AlertSettings settings, boolean live, long now, @Nullable OperatorSubtaskState restored) throws Exception {
        AlertStage stage = new AlertStage("prod", settings, live, (ignored, metrics) -> this);
        harness = new KeyedTwoInputStreamOperatorTestHarness<>(
                new CoBroadcastWithKeyedOperator<>(stage, List.of()), Alert::key, null, Types.STRING);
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
        harness.processBothWatermarks(new Watermark(time));
    }

    void row(SourceState state) throws Exception {
        Instant now = Instant.ofEpochMilli(now());
        harness.processElement2(new SourcesRow(state, now, 0, now, null, null, null, null), now());
    }

    void catchUp() throws Exception {
        watermark(now());
        row(SourceState.LIVE);
    }

    /** Lets time pass with a row each second, and a watermark that follows at a distance. */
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
    public void close(Duration patience) {}
}
