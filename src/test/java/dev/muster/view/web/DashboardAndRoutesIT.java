package dev.muster.view.web;

import static dev.muster.view.Given.END;
import static dev.muster.view.Given.batch;
import static dev.muster.view.Given.device;
import static dev.muster.view.Given.node;
import static dev.muster.view.Given.run;
import static dev.muster.view.Given.service;
import static dev.muster.view.Given.violation;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.log.Json;
import dev.muster.log.row.CoverageRow;
import dev.muster.log.row.ParentRow;
import dev.muster.log.row.Row;
import dev.muster.state.cluster.JobType;
import dev.muster.state.cluster.NodeStatus;
import dev.muster.state.violation.Rule;
import dev.muster.testing.Alertmanager;
import dev.muster.testing.Alertmanager.Notice;
import dev.muster.testing.Child;
import dev.muster.testing.Tools;
import dev.muster.view.Given;
import dev.muster.view.SourcesTicker;
import dev.muster.view.WrittenOutput;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A real Prometheus scrapes a cluster with every kind of trouble, under the shipped rules and Alertmanager routes. */
class DashboardAndRoutesIT {
    private static final Pattern LABEL_VALUES = Pattern.compile("label_values\\((\\w+), (\\w+)\\)");
    private static final String ADDRESS = "127.0.0.1:" + Tools.freePort();
    private static final Deque<AutoCloseable> OPEN = new ArrayDeque<>();

    @TempDir
    static Path folder;

    private static Alertmanager alertmanager;
    private static Child prometheus;

    private static <T extends AutoCloseable> T open(T resource) {
        OPEN.push(resource);
        return resource;
    }

    @BeforeAll
    static void start() throws IOException {
        WrittenOutput output = new WrittenOutput(folder.resolve("out"));
        open(new SourcesTicker(output.write(troubles()), Given::live));
        Path password = Files.writeString(folder.resolve("password"), "s3cret\n");
        WebServer server = open(WebServerTest.serve(output.folder(), PasswordAuthenticator.read(password)));
        alertmanager = open(Alertmanager.start(
                Files.readString(Path.of("conf/alertmanager.yaml")).replace("group_wait: 30s", "group_wait: 1s")));
        Path settings = Files.writeString(folder.resolve("prometheus.yaml"), """
                global: {scrape_interval: 1s, evaluation_interval: 1s}
                rule_files: ['%s']
                alerting: {alertmanagers: [{static_configs: [{targets: ['127.0.0.1:%d']}]}]}
                scrape_configs:
                  - job_name: muster
                    static_configs: [{targets: ['%s']}]
                    basic_auth: {username: muster, password_file: '%s'}
                """.formatted(
                        Path.of("conf/prometheus-rules.yaml").toAbsolutePath(),
                        alertmanager.port(),
                        server.url().getAuthority(),
                        password));
        prometheus = open(Child.start(
                List.of(
                        Tools.prometheus().toString(),
                        "--config.file=" + settings,
                        "--storage.tsdb.path=" + folder.resolve("data"),
                        // Its first evaluation can come before it has found the Alertmanager.
                        "--rules.alert.resend-delay=1s",
                        "--web.listen-address=" + ADDRESS),
                Map.of()));
        prometheus.awaitWhileAlive(
                "Prometheus to be ready", () -> prometheus.stderr().contains("ready to receive"));
        prometheus.awaitWhileAlive(
                "a scrape", () -> !query("muster_source_live").isEmpty());
        output.write(run("web", "t1", "n1")
                .created(Instant.now())
                .restarts(2)
                .oomKilled(true)
                .build());
    }

    @AfterAll
    static void stop() throws Exception {
        while (!OPEN.isEmpty()) {
            OPEN.pop().close();
        }
    }

    private static Row[] troubles() {
        return new Row[] {
            service("web", 4, 1, 1),
            service("api", 2, 2, 1),
            batch("logs").type(JobType.SYSTEM).build(),
            new CoverageRow("default", "logs", 3, Map.of("running", 2, "lost", 1), 1, false, List.of("*"), null, null),
            new ParentRow("default", "nightly", 0, 0, 1, 1, 0, END, END.plusSeconds(60), null, null),
            new ParentRow("default", "hourly", 0, 0, 1, 1, 0, END.plusSeconds(60), END, null, null),
            new ParentRow("default", "never", 0, 0, 0, 1, 0, null, END, null, null),
            node("n1").build(),
            node("n2").draining(true).build(),
            node("n3").status(NodeStatus.DOWN).build(),
            device("n1", "gpu").healthy(false).build(),
            violation("web", END).build(),
            violation("web", END).rule(Rule.CRASH_LOOP).build(),
            violation("api", END).rule(Rule.CRASH_LOOP).build(),
            violation("any", END)
                    .rule(Rule.SOURCE_STALE)
                    .namespace(null)
                    .job(null)
                    .group(null)
                    .build()
        };
    }

    private static JsonNode api(String path) throws IOException {
        try (InputStream body =
                URI.create("http://" + ADDRESS + "/api/v1/" + path).toURL().openStream()) {
            return Json.parse(body.readAllBytes()).path("data");
        }
    }

    private static JsonNode query(String expression) throws IOException {
        return api("query?query=" + URLEncoder.encode(expression, StandardCharsets.UTF_8))
                .path("result");
    }

    private static JsonNode dashboard() throws IOException {
        return Json.parse(Files.readAllBytes(Path.of("conf/grafana-dashboard.json")));
    }

    private static JsonNode shown(String title) throws IOException {
        JsonNode panel = dashboard()
                .path("panels")
                .valueStream()
                .filter(each -> each.path("title").asText().equals(title))
                .findFirst()
                .orElseThrow();
        return query(panel.at("/targets/0/expr").asText().replace("$cluster", "default"));
    }

    @Test
    void shouldAnswerEveryQueryOfTheDashboardForItsClusterAlone() throws IOException {
        Matcher variable =
                LABEL_VALUES.matcher(dashboard().at("/templating/list/1/query").asText());
        assertThat(variable.matches()).isTrue();
        assertThat(api("label/" + variable.group(2) + "/values?match%5B%5D=" + variable.group(1)))
                .extracting(JsonNode::asText)
                .containsExactly("default");

        List<String> queries = dashboard().findValuesAsText("expr");
        assertThat(queries)
                .hasSizeGreaterThanOrEqualTo(dashboard().path("panels").size());
        for (String each : queries) {
            prometheus.awaitWhileAlive(
                    each, () -> !query(each.replace("$cluster", "default")).isEmpty());
            assertThat(query(each.replace("$cluster", "other"))).as(each).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "Data, 1",
        "Open violations, 4",
        "Groups down, 1",
        "Nodes out of contact, 1",
        "Unhealthy devices, 1",
        "Missing service instances, 3",
        "System jobs: nodes not covered, 2"
    })
    void shouldShowTheRightFigure(String panel, String figure) throws IOException {
        assertThat(shown(panel))
                .extracting(series -> series.at("/value/1").asText())
                .containsExactly(figure);
    }

    @Test
    void shouldListTheBatchJobsWhoseLastOutcomeIsAFailure() throws IOException {
        assertThat(shown("Batch: the last outcome is a failure").findValuesAsText("job_name"))
                .containsExactlyInAnyOrder("nightly", "never");
    }

    @Test
    void shouldRouteViolationsFromPrometheusAsMustersOwnAlerts() {
        prometheus.awaitWhileAlive("three notifications", () -> violations().size() >= 3);

        assertThat(violations())
                .extracting(
                        Notice::receiver,
                        notice -> notice.labels().get("rule"),
                        notice -> notice.labels().get("job_name"))
                .containsExactlyInAnyOrder(
                        tuple("pager", "availability", "web"),
                        tuple("pager", "source-stale", null),
                        tuple("tickets", "crash-loop", "api"));
        assertThat(alertmanager.firing("MusterViolation"))
                .filteredOn(alert -> alert.at("/status/state").asText().equals("suppressed"))
                .extracting(alert -> alert.at("/labels/job_name").asText())
                .containsExactly("web");
    }

    private static List<Notice> violations() {
        return alertmanager.notices().stream()
                .filter(notice -> notice.name().equals("MusterViolation"))
                .toList();
    }
}
