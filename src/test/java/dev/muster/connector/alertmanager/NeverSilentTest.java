package dev.muster.connector.alertmanager;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.connector.kafka.FaultyTopic;
import dev.muster.input.update.SourceStatus;
import dev.muster.input.update.Trust;
import dev.muster.rules.Policy;
import dev.muster.rules.RecordingContext;
import dev.muster.rules.source.FreshnessLogic;
import dev.muster.scheduler.nomad.live.FaultyNomad;
import dev.muster.state.source.FreshnessState;
import dev.muster.state.violation.Violation;
import dev.muster.testing.FaultySource;
import dev.muster.testing.FaultySource.Fault;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Whenever alerts are withheld or the clock is held, an alert says so and names the cause within {@code source-stale}'s
 * {@code for}; and none does while all is well.
 *
 * <p>It plays an hour of random faults and restarts through the sources' own reporting, the account of trust and the alert
 * stage. It asks none of them how they are: it sends an outage each second to see whether that is passed on, and watches
 * the watermark.
 */
class NeverSilentTest {
    private static final int SECONDS = 3600;
    private static final int FOR = 90;
    private static final int START_LIMIT = 300;

    /** The time between two heartbeats, for which the clock of a sound sender stands. */
    private static final int HEARTBEAT = 10;

    /** Until an alert has resolved: the next heartbeat, half of {@code for} to tell lag from history, {@code clearAfter}. */
    private static final int RECOVERY = HEARTBEAT + FOR / 2 + 30;

    private final List<FaultySource> sources = new ArrayList<>();
    private final RecordingContext judged = new RecordingContext();
    private final Map<String, Alert> firing = new HashMap<>();
    private final StringBuilder story = new StringBuilder();
    private long[] watermarks;
    private FreshnessLogic freshness;
    private StageRun stage;
    private long now = 1_800_000_000_000L;
    private boolean starting;

    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("muster.seeds", 16));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void shouldSayWhyItIsBlindInTimeAndOnlyThen(int seed) throws Exception {
        Random random = new Random(seed * 7919L);
        if (seed % 4 == 0 || seed % 4 == 3) {
            sources.add(new FaultyNomad());
        }
        if (seed % 4 != 0) {
            sources.add(new FaultyTopic("kafka:updates", seed % 4 != 1, now - 86_400_000));
        }
        try {
            play(random);
        } finally {
            stage.stop();
            for (FaultySource source : sources) {
                source.close();
            }
        }
    }

    private void play(Random random) throws Exception {
        start(random);
        FaultySource victim = null;
        Fault fault = null;
        int faultAge = 0;
        int nextChange = random.nextInt(200);
        // In seconds for which Muster has run.
        int withheld = 0;
        int held = 0;
        int sinceGain = 0;
        int well = 0;
        int unwell = 0;
        for (int second = 0; second < SECONDS; second++) {
            if (second == nextChange) {
                victim = sources.get(random.nextInt(sources.size()));
                fault = fault != null
                        ? null
                        : victim.faults().get(random.nextInt(victim.faults().size()));
                faultAge = 0;
                nextChange += 1 + random.nextInt(random.nextBoolean() ? 20 : 400);
                story.append("\n%d: %s".formatted(second, fault == null ? "all is well" : fault.name()));
            }
            if (random.nextInt(900) == 0) {
                story.append("\n%d: a restart".formatted(second));
                now += 1000L * random.nextInt(150);
                start(random);
                held = 0;
                well = 0;
                faultAge = 0;
            }
            long before = watermark();
            boolean gained = pass(victim, fault);
            boolean passedOn = probe();
            starting &= !passedOn;
            faultAge++;
            withheld = passedOn ? 0 : withheld + 1;
            held = watermark() - before >= 100 ? 0 : held + 1;
            sinceGain = gained && starting ? 0 : sinceGain + 1;
            well = fault == null && !gained ? well + 1 : 0;
            unwell = well > HEARTBEAT && passedOn ? 0 : unwell + 1;

            List<Alert> begun = newAlerts();
            String at = "at second %d of%s".formatted(second, story);
            boolean excused = sinceGain <= FOR && withheld <= START_LIMIT;
            if (Math.max(withheld, held) > FOR && !excused) {
                assertThat(firing).as("the alerts %s", at).isNotEmpty();
            }
            for (Alert fired : begun) {
                assertThat(unwell)
                        .as("the seconds of trouble before %s %s", fired, at)
                        .isGreaterThan(FOR - HEARTBEAT - 2);
                if (fault != null && faultAge > 2 * HEARTBEAT && sinceGain > 2 * HEARTBEAT && !starting) {
                    assertThat(fired.annotations().get("summary")).as(at).containsPattern(fault.cause());
                }
            }
            if (well > RECOVERY) {
                assertThat(passedOn).as("an outage is passed on %s", at).isTrue();
                assertThat(firing).as("the alerts %s", at).isEmpty();
            }
        }
    }

    private void start(Random random) throws Exception {
        FreshnessState restored = freshness == null ? FreshnessState.INITIAL : freshness.snapshot();
        OperatorSubtaskState alerts = stage == null ? null : stage.snapshot();
        if (stage != null) {
            stage.stop();
        }
        freshness = new FreshnessLogic(sources.size(), Policy.DEFAULTS, restored, now);
        stage = new StageRun(Episodes.settings("http://127.0.0.1:1"), true, now, alerts);
        watermarks = new long[sources.size()];
        starting = true;
        // That alert is not stored. The new run has to send it again, or it expires.
        firing.remove("MusterAlertsWithheld");
        for (int i = 0; i < sources.size(); i++) {
            int source = i;
            int backlog = random.nextInt(random.nextBoolean() ? 10 : 400);
            story.append(", with a backlog of %d s".formatted(backlog));
            sources.get(i).start(now, backlog, new FaultySource.Outlet(this::report, mark -> {
                watermarks[source] = mark;
                freshness.advance(watermark(), span -> {});
            }));
        }
    }

    private void report(SourceStatus status, long clock) {
        freshness.hear(status, clock, now, span -> {});
        var unused = freshness.trust(now);
    }

    private long watermark() {
        return Arrays.stream(watermarks).min().orElseThrow();
    }

    /** Plays one second, and says whether a backlog got shorter. */
    private boolean pass(@Nullable FaultySource victim, @Nullable Fault fault) throws Exception {
        now += 1000;
        boolean gained = false;
        for (FaultySource source : sources) {
            gained |= source.second(now, source == victim ? fault : null);
        }
        Trust trust = freshness.trust(now);
        freshness.judge(trust, judged.at(now));
        stage.watermark(watermark());
        stage.send(judged.violations.toArray(Violation[]::new));
        stage.verdict(trust);
        stage.passInSilence(1);
        judged.violations.clear();
        judged.rows.clear();
        return gained;
    }

    /** Whether an outage that begins after this second's reports reaches Alertmanager. */
    private boolean probe() throws Exception {
        Violation outage = Episodes.firing("web", now + 500);
        stage.take("MusterAvailability");
        stage.send(outage);
        boolean passedOn = stage.take("MusterAvailability").stream()
                .anyMatch(alert -> alert.annotations().get("summary").equals("since " + outage.since()));
        stage.send(Episodes.resolved(outage));
        return passedOn;
    }

    /** Keeps Alertmanager's view of the two alerts, and gives those that have just begun. */
    private List<Alert> newAlerts() {
        List<Alert> begun = new ArrayList<>();
        for (String name : List.of("MusterSourceStale", "MusterAlertsWithheld")) {
            for (Alert alert : stage.take(name)) {
                if (firing.put(name, alert) == null && alert.endsAt().toEpochMilli() > now) {
                    begun.add(alert);
                }
            }
        }
        firing.values().removeIf(alert -> alert.endsAt().toEpochMilli() <= now);
        return begun;
    }
}
