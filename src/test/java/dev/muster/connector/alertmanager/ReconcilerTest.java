package dev.muster.connector.alertmanager;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.config.AlertSettingsBuilder;
import dev.muster.connector.alertmanager.PendingAlerts.Entry;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Times are in seconds before now, under the default renewal of a minute. */
class ReconcilerTest {
    private static final Instant NOW = Instant.ofEpochSecond(3600);
    private static final NavigableMap<String, String> OURS = labels("cause", "failure");
    private static final NavigableMap<String, String> THEIRS = labels("cause", "node-failure");

    private Reconciler reconciler = new Reconciler(Episodes.settings());

    @ParameterizedTest
    @CsvSource({"cause, true", "team, true", "nodeName, true", "severity, false", "cluster, false", "group, false"})
    void shouldTakeTheHeldLabelsOnlyOfTheSameSubjectAndSeverity(String differing, boolean takes) {
        hold(labels(differing, "other"), 600, 30);

        assertThat(sent(firing(OURS, true))).containsExactly(takes ? labels(differing, "other") : OURS);
    }

    @Test
    void shouldKeepTheLabelsThatItTookAcrossARestartOfTheServerButNotForItsNextEpisode() {
        hold(THEIRS, 600, 30);
        sent(firing(OURS, true));
        reconciler.observe(List.of());
        assertThat(sent(firing(OURS, true))).containsExactly(THEIRS);

        sent(resolved(OURS, 5));
        assertThat(sent(firing(OURS, true))).containsExactly(OURS);
    }

    @Test
    void shouldKeepBothAliveIfTheReplicasFiredAtOnce() {
        reconciler.observe(List.of(new HeldAlert(OURS, ago(600), ago(60)), new HeldAlert(THEIRS, ago(600), ago(60))));

        assertThat(sent(firing(OURS, true))).containsExactlyInAnyOrder(OURS, THEIRS);
    }

    @Test
    void shouldKeepTheOverflowsOfTwoOwnersApart() {
        NavigableMap<String, String> ours = labels("overflow", "true");
        NavigableMap<String, String> theirs = labels("overflow", "true");
        theirs.put("team", "billing");
        hold(theirs, 600, 30);

        assertThat(sent(firing(ours, true))).containsExactly(ours);
        assertThat(sent(firing(OURS, true))).containsExactly(OURS);
    }

    @ParameterizedTest(name = "started {0} s ago, last sent {1} s ago: {2}")
    @CsvSource({"600, 90, false", "600, 91, true", "200, 120, true", "199, 120, false"})
    void shouldResolveWhatNobodyRenewsUnlessItBeganLater(int started, int updated, boolean resolves) {
        hold(THEIRS, started, updated);

        assertThat(sent(resolved(OURS, 200))).isEqualTo(resolves ? List.of(THEIRS) : List.of());
    }

    @Test
    void shouldPageAnewForAnotherCauseWhileTheLastEpisodeLingers() {
        hold(THEIRS, 600, 60);
        assertThat(sent(resolved(THEIRS, 50))).isEmpty();

        hold(THEIRS, 600, 80);
        assertThat(sent(firing(OURS, true))).containsExactly(OURS);
    }

    @ParameterizedTest(name = "lease {0} s, last sent {1} s ago: {2}")
    @CsvSource({"900, 120, false", "900, 180, true", "120, 0, false", "120, 60, true"})
    void shouldExtendBlindlyOnlyAfterTheOtherCouldResolveButWithinTheLease(int lease, int updated, boolean extendsIt) {
        reconciler = new Reconciler(AlertSettingsBuilder.builder(Episodes.settings())
                .lease(Duration.ofSeconds(lease))
                .build());
        hold(THEIRS, 600, updated);

        assertThat(sent(firing(OURS, false))).isEqualTo(extendsIt ? List.of(THEIRS) : List.of());
    }

    @Test
    void shouldNeverBringBackBlindlyWhatHasEnded() {
        reconciler.observe(List.of());

        assertThat(sent(firing(OURS, false))).isEmpty();
        assertThat(sent(firing(OURS, true))).containsExactly(OURS);
    }

    private static NavigableMap<String, String> labels(String name, String value) {
        NavigableMap<String, String> labels = new TreeMap<>(
                Map.of("alertname", "MusterAvailability", "severity", "critical", "cluster", "prod", "job", "web"));
        labels.put(name, value);
        return labels;
    }

    private static Instant ago(int seconds) {
        return NOW.minusSeconds(seconds);
    }

    private static Entry firing(NavigableMap<String, String> labels, boolean confirmed) {
        return new Entry(new Alert(labels, new TreeMap<>(), ago(10), ago(-900), null), 0, confirmed, 0);
    }

    private static Entry resolved(NavigableMap<String, String> labels, int ended) {
        return new Entry(new Alert(labels, new TreeMap<>(), ago(600), ago(ended), null), 0, true, 0);
    }

    private void hold(NavigableMap<String, String> labels, int started, int updated) {
        reconciler.observe(List.of(new HeldAlert(labels, ago(started), ago(updated))));
    }

    private List<Map<String, String>> sent(Entry entry) {
        return reconciler.reconcile(entry, NOW).stream()
                .<Map<String, String>>map(each -> each.alert().labels())
                .toList();
    }
}
