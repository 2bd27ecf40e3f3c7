package dev.muster.connector.alertmanager;

import static dev.muster.connector.alertmanager.Episodes.firing;
import static dev.muster.connector.alertmanager.Episodes.resolved;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.log.Json;
import dev.muster.state.violation.Finding;
import dev.muster.state.violation.Rule;
import dev.muster.state.violation.Subject;
import dev.muster.state.violation.SubjectBuilder;
import dev.muster.state.violation.Violation;
import dev.muster.state.violation.ViolationBuilder;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AlertTest {

    @Test
    void shouldPutIdentityInLabelsAndFiguresInAnnotations() {
        Finding finding = Finding.of("web is short")
                .desired(4)
                .available(1)
                .unavailable(3)
                .maxUnavailable(0)
                .causes(Map.of("node-failure", 1, "failure", 2))
                .nodes(List.of("a", "b"))
                .build();
        Violation violation = ViolationBuilder.builder(firing("web", 1000))
                .labels(Map.of("team", "shop"))
                .finding(finding)
                .build();

        assertThat(Json.write(Alert.of(violation, "prod", 5000, 9000))).isEqualToIgnoringNewLines("""
                {"labels":{"alertname":"MusterAvailability","cluster":"prod","group":"main","job":"web",
                "namespace":"shop","severity":"warning","team":"shop"},
                "annotations":{"available":"1","causes":"failure: 2, node-failure: 1","desired":"4",
                "maxUnavailable":"0","nodes":"a, b","since":"1970-01-01T00:00:01Z","summary":"web is short",
                "unavailable":"3"},"startsAt":"1970-01-01T00:00:01.010Z","endsAt":"1970-01-01T00:00:09Z"}
                """);
    }

    @Test
    void shouldLabelTheCauseUnlessAnOverrideHasItsOwn() {
        Violation lost = ViolationBuilder.builder(firing("web", 0))
                .finding(Finding.of("lost").cause("node-failure").build())
                .build();
        Violation overridden =
                ViolationBuilder.builder(lost).labels(Map.of("cause", "mine")).build();

        assertThat(Episodes.alert(lost).labels()).containsEntry("cause", "node-failure");
        assertThat(Episodes.alert(overridden).labels()).containsEntry("cause", "mine");
    }

    @ParameterizedTest
    @CsvSource({
        "shop, web, , cluster=prod&namespace=shop&job=web",
        "shop, logs, n1, cluster=prod&namespace=shop&job=logs",
        ", , n1, cluster=prod&node=n1",
        ", , , cluster=prod"
    })
    void shouldLinkToTheViewOfItsSubject(String namespace, String job, String node, String view) {
        Subject subject = SubjectBuilder.builder()
                .namespace(namespace)
                .job(job)
                .node(node)
                .build();

        assertThat(Episodes.alert(firing(Rule.COVERAGE, subject, 0))
                        .linkedTo(URI.create("https://ops.example.com/muster"))
                        .link())
                .isEqualTo("https://ops.example.com/muster/#" + view);
    }

    @Test
    void shouldKeepTheSpellingOfKeysThatSavepointsHold() {
        assertThat(Alert.key(firing("a&node=b%", 0)))
                .isEqualTo("alertname=MusterAvailability&group=main&job=a%26node=b%25&namespace=shop&severity=warning");
    }

    @Test
    void shouldGiveOneKeyToLabelSetsThatAlertmanagerCannotTellApart() {
        Subject unnamed = SubjectBuilder.builder().node("n1").build();
        Subject blank = SubjectBuilder.builder(unnamed).nodeName("").build();

        assertThat(Alert.key(firing(Rule.NODE_DOWN, blank, 0)))
                .isEqualTo(Alert.key(firing(Rule.NODE_DOWN, unnamed, 0)));
    }

    @ParameterizedTest(name = "sent at {0}: from {1} to {2}")
    @CsvSource({"5000, 1010, 1030", "1020, 1010, 1020", "500, 500, 500"})
    void shouldNeverDateAResolutionInTheFutureOrBeforeItsStart(long now, long start, long end) {
        Alert alert = Alert.of(resolved(firing("web", 1000)), "prod", now, 9000);

        assertThat(alert.startsAt()).isEqualTo(Instant.ofEpochMilli(start));
        assertThat(alert.endsAt()).isEqualTo(Instant.ofEpochMilli(end));
    }
}
