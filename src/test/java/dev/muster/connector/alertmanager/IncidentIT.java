package dev.muster.connector.alertmanager;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.muster.config.AlertSettings;
import dev.muster.config.Settings;
import dev.muster.connector.file.ReplayInput;
import dev.muster.connector.file.ReplayListener;
import dev.muster.input.update.Update;
import dev.muster.job.Pipeline;
import dev.muster.rules.Policy;
import dev.muster.rules.RecordingContext;
import dev.muster.rules.Verdict;
import dev.muster.rules.ViolationLifecycle;
import dev.muster.runtime.StageConfig;
import dev.muster.state.violation.Episode;
import dev.muster.state.violation.Finding;
import dev.muster.state.violation.Rule;
import dev.muster.state.violation.Subject;
import dev.muster.state.violation.Violation;
import dev.muster.testing.Alertmanager;
import dev.muster.testing.Alertmanager.Notice;
import dev.muster.testing.Alertmanager.Notification;
import dev.muster.testing.Child;
import dev.muster.testing.Output;
import dev.muster.testing.Replay;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Who hears of what, through a real Alertmanager with the shipped routes. There a minute takes a second. */
class IncidentIT {
    private static final int SPEED = 60;
    private static final int NODES = 2000;
    private static final int DYING = 500;
    private static final int JOBS = 5000;

    /** In the future, so that each alert starts when it is sent, as in a live run. */
    private final Instant failure = Instant.now().plus(Duration.ofDays(1)).truncatedTo(ChronoUnit.SECONDS);

    @TempDir
    private Path folder;

    @Test
    void shouldPageAtMostThreeTimesForAQuarterOfTheNodesAndOnceForAnotherOutage() throws Exception {
        List<Violation> violations = violations(incident());
        Set<String> lost = violations.stream()
                .filter(violation -> violation.rule() == Rule.AVAILABILITY)
                .map(violation -> violation.subject().job())
                .filter(job -> !job.equals("unrelated"))
                .collect(Collectors.toSet());
        assertThat(lost).hasSizeGreaterThan(1000);

        try (Alertmanager server = Alertmanager.start(shippedRoutes())) {
            Instant start = Instant.now();
            Instant end = start.plus(Duration.ofMinutes(10).dividedBy(SPEED));
            sendOnTime(violations, start, api(server));
            eventually(() -> Instant.now().isAfter(end) && pagedJobs(server).size() > lost.size());

            assertThat(pagedJobs(server)).containsAll(lost);
            List<Notification> pages = server.notifications().stream()
                    .filter(notification -> notification.receiver().equals("pager"))
                    .toList();
            assertThat(pages).filteredOn(page -> page.received().isBefore(end)).hasSizeLessThanOrEqualTo(3);
            assertThat(pages)
                    .extracting(
                            page -> page.groupLabels().get("cause"),
                            page -> page.groupLabels().get("job"))
                    .containsOnly(tuple("node-failure", null), tuple(null, "unrelated"));
        }
    }

    @Test
    void shouldMakeTicketsOfQuietTroubleUnlessItsJobHasAGraverAlert() throws Exception {
        List<String> quiet = List.of("MusterDegraded", "MusterRollout", "MusterOverdue", "MusterRequired");
        List<String> graver = List.of(
                "MusterAvailability",
                "MusterSystemOutage",
                "MusterCoverage",
                "MusterCrashLoop",
                "MusterPending",
                "MusterBatchFailed");
        try (Alertmanager server = Alertmanager.start(shippedRoutes())) {
            AlertmanagerApi api = api(server);
            api.post(graver.stream().map(name -> alert(name, name, "warning")).toList());
            eventually(() -> server.notices().size() == graver.size());
            for (String name : quiet) {
                api.post(graver.stream().map(job -> alert(name, job, "warning")).toList());
                api.post(List.of(alert(name, "alone", "warning"), alert(name, "MusterPending", "critical")));
            }
            eventually(() -> server.notices().size() >= graver.size() + 2 * quiet.size());

            for (String name : quiet) {
                assertThat(server.notices())
                        .filteredOn(notice -> notice.name().equals(name))
                        .extracting(Notice::receiver, notice -> notice.labels().get("job"))
                        .containsExactlyInAnyOrder(tuple("tickets", "alone"), tuple("pager", "MusterPending"));
                assertThat(server.firing(name))
                        .filteredOn(alert -> alert.at("/status/state").asText().equals("suppressed"))
                        .hasSameSizeAs(graver);
            }
        }
    }

    /** Each alert has the labels that the job gives it under the default settings. Every rule has a subject of its own. */
    @Test
    void shouldPageForThePagingRulesAndNoOther() throws Exception {
        List<Violation> fired = new ArrayList<>(
                violations(Files.readAllLines(Path.of("src/test/resources/alerts/every-rule.jsonl"))).stream()
                        .filter(Violation::firing)
                        .toList());
        // A replay has no source that could go stale.
        RecordingContext context = new RecordingContext();
        for (Rule rule : List.of(Rule.SOURCE_STALE, Rule.SOURCE_AT_RISK)) {
            ViolationLifecycle.of(Policy.DEFAULTS, rule, Subject.CLUSTER)
                    .judge(
                            new Episode(-300_000, null, null, 0),
                            Verdict.of(true, () -> Finding.of("Blind.").build()),
                            context);
        }
        fired.addAll(context.violations);
        assertThat(fired).extracting(Violation::rule).containsAll(List.of(Rule.values()));
        assertThat(fired)
                .anyMatch(each -> each.rule() == Rule.DEGRADED
                        && "node-failure".equals(each.finding().cause()));

        try (Alertmanager server = Alertmanager.start(shippedRoutes())) {
            api(server).post(fired.stream().map(Episodes::alert).toList());
            eventually(() -> notified(server, "pager").size()
                            + notified(server, "tickets").size()
                    >= Rule.values().length);

            assertThat(notified(server, "pager"))
                    .containsExactlyInAnyOrder(
                            "MusterAvailability", "MusterSystemOutage", "MusterRequired", "MusterSourceStale")
                    .doesNotContainAnyElementsOf(notified(server, "tickets"));
            assertThat(server.notifications())
                    .filteredOn(ticket ->
                            "MusterChecksUnknown".equals(ticket.groupLabels().get("alertname")))
                    .as("one ticket for the checks of two jobs")
                    .hasSize(1);
            assertThat(server.firing("MusterCoverage"))
                    .extracting(
                            alert -> alert.at("/labels/job").asText(),
                            alert -> alert.at("/labels/node").asText(),
                            alert -> alert.at("/status/state").asText())
                    .containsExactlyInAnyOrder(
                            tuple("logs", "a", "active"),
                            tuple("logs", "broken", "suppressed"),
                            tuple("ingress", "a", "suppressed"));
        }
    }

    /** An episode that fires before its parent is known is like one that an older release has stored. */
    @ParameterizedTest(name = "the parent is known after {0} minutes")
    @ValueSource(ints = {0, 20})
    void shouldLimitTheAlertsOfChildrenInEveryStageButNotTheirRecords(int known) throws Exception {
        List<String> lines = new ArrayList<>();
        BiConsumer<Integer, String> add = (minute, fields) -> lines.add(
                "{'time':'2026-01-01T00:%02d:00Z',%s}".formatted(minute, fields).replace('\'', '"'));
        add.accept(0, "'kind':'node','node':'n1'");
        for (int minute : new TreeSet<>(List.of(0, known))) {
            String job = "'kind':'job','job':'%1$s/%2$d','type':'%3$s','groups':[{'count':1}],'meta':{'team':'data'}"
                    + (minute == known ? ",'parent':'%1$s'" : "");
            for (int child = 0; child < 50; child++) {
                add.accept(minute, job.formatted("export", child, "batch"));
                add.accept(minute, job.formatted("sweep", child, "sysbatch"));
                add.accept(minute, job.formatted("sync", child, "batch") + ",'schedule':{'crons':['*/2 * * * *']}");
            }
        }
        add.accept(30, "'kind':'heartbeat'");
        try (Alertmanager server = Alertmanager.start()) {
            Output output = Replay.run(lines, """
                    alertmanager: %s
                    alerts: {replay: true}
                    meta: {labels: [team]}
                    """.formatted(server.url()));

            assertThat(output.records("sla-violations")).hasSize(150);
            for (String name : List.of("MusterPending", "MusterCoverage", "MusterOverdue")) {
                assertThat(server.firing(name))
                        .as(name)
                        .hasSize(21)
                        .allMatch(alert -> alert.at("/labels/team").asText().equals("data"))
                        .filteredOn(alert -> alert.path("labels").has("overflow"))
                        .extracting(alert -> alert.at("/annotations/count").asText())
                        .containsExactly("30");
            }
        }
    }

    private static Set<String> notified(Alertmanager server, String receiver) {
        return server.notices().stream()
                .filter(notice -> notice.receiver().equals(receiver))
                .map(Alertmanager.Notice::name)
                .collect(Collectors.toSet());
    }

    @Test
    void shouldCarryTheOwnerAndALinkWhateverTheNames() throws Exception {
        String input = """
                {"kind":"job","time":"2026-01-01T00:00:00Z","job":"a b/ü&#%","groups":[{"count":1}],\
                "meta":{"on-call":"Zoë","run.book":"https://wiki.example.com/a","password":"hunter2"}}
                {"kind":"heartbeat","time":"2026-01-01T00:10:00Z"}
                """;
        try (Alertmanager server = Alertmanager.start()) {
            Replay.run(input.lines().toList(), """
                    alertmanager: %s
                    alerts: {replay: true, pageUrl: 'http://127.0.0.1:8470'}
                    meta: {labels: [on-call], annotations: [run.book]}
                    """.formatted(server.url()));

            assertThat(server.firing("MusterAvailability")).singleElement().satisfies(alert -> {
                assertThat(alert.at("/labels/on_call").asText()).isEqualTo("Zoë");
                assertThat(alert.at("/labels/cause").asText()).isEqualTo("new");
                assertThat(alert.at("/annotations/run_book").asText()).isEqualTo("https://wiki.example.com/a");
                assertThat(alert.path("generatorURL").asText())
                        .isEqualTo(
                                "http://127.0.0.1:8470/#cluster=default&namespace=default&job=a+b%2F%C3%BC%26%23%25");
                assertThat(alert.toString()).doesNotContain("hunter2");
            });
        }
    }

    /**
     * The nodes die one after another for 100 seconds. A third of their tasks find another node some minutes later, and
     * meanwhile a service on a sound node crashes.
     */
    private List<String> incident() {
        Random random = new Random(15);
        TreeMap<Integer, List<String>> bySecond = new TreeMap<>();
        BiConsumer<Integer, String> add =
                (second, fields) -> bySecond.computeIfAbsent(second, unused -> new ArrayList<>())
                        .add("{'time':'%s',%s}"
                                .formatted(failure.plusSeconds(second), fields)
                                .replace('\'', '"'));
        int before = -3600;
        for (int node = 0; node < NODES; node++) {
            add.accept(before, "'kind':'node','node':'n%d'".formatted(node));
            if (node < DYING) {
                add.accept(node / 5, "'kind':'node','node':'n%d','status':'down'".formatted(node));
            }
        }
        for (int number = 0; number < JOBS; number++) {
            String job = "job-" + number;
            int count = random.nextBoolean() ? 1 : 4;
            add.accept(before, job(job, count));
            for (int instance = 0; instance < count; instance++) {
                int node = random.nextInt(NODES);
                add.accept(before, task(job, instance, node, "running"));
                if (node < DYING) {
                    add.accept(node / 5, task(job, instance, node, "lost"));
                    if (random.nextInt(3) == 0) {
                        add.accept(180 + random.nextInt(360), task(job, instance, DYING + node, "running"));
                    }
                }
            }
        }
        add.accept(before, job("unrelated", 1));
        add.accept(before, task("unrelated", 0, NODES - 1, "running"));
        add.accept(150, task("unrelated", 0, NODES - 1, "failed"));
        add.accept(600, "'kind':'heartbeat'");
        return bySecond.values().stream().flatMap(List::stream).toList();
    }

    private static String job(String job, int count) {
        return "'kind':'job','job':'%s','groups':[{'count':%d}]".formatted(job, count);
    }

    private static String task(String job, int instance, int node, String state) {
        return "'kind':'task','job':'%s','task':'%2$d-on-%3$d','instance':%2$d,'node':'n%3$d','state':'%4$s'"
                .formatted(job, instance, node, state);
    }

    /** What the job tells its alert stage, under the default settings. */
    private List<Violation> violations(List<String> lines) throws Exception {
        Path input = Files.write(folder.resolve("input.jsonl"), lines);
        Settings settings = Settings.read(null, Map.of("input", input.toString()));
        DataStream<Update> updates = ReplayInput.open(Replay.environment(), settings, false, ReplayListener.NONE);
        return Pipeline.over(List.of(updates), new StageConfig("prod", settings.policy(), 0, 1, null), 1)
                .violations()
                .executeAndCollect(100 * JOBS);
    }

    /** Sends each firing and resolution as long after the start as it came after the failure. */
    private void sendOnTime(List<Violation> violations, Instant start, AlertmanagerApi api)
            throws InterruptedException {
        Map<Long, List<Violation>> byTime = violations.stream()
                .collect(Collectors.groupingBy(
                        violation -> requireNonNullElse(violation.resolvedAt(), violation.firedAt()),
                        TreeMap::new,
                        Collectors.toList()));
        for (Map.Entry<Long, List<Violation>> batch : byTime.entrySet()) {
            Instant due = start.plusMillis((batch.getKey() - failure.toEpochMilli()) / SPEED);
            TimeUnit.MILLISECONDS.sleep(Duration.between(Instant.now(), due).toMillis());
            api.post(batch.getValue().stream().map(Episodes::alert).toList());
        }
    }

    private static Set<String> pagedJobs(Alertmanager server) {
        return server.notices().stream()
                .filter(notice -> notice.receiver().equals("pager"))
                .map(notice -> notice.labels().get("job"))
                .collect(Collectors.toSet());
    }

    private static Alert alert(String name, String job, String severity) {
        Map<String, String> labels =
                Map.of("alertname", name, "severity", severity, "cluster", "prod", "namespace", "shop", "job", job);
        Instant now = Instant.now();
        return new Alert(new TreeMap<>(labels), new TreeMap<>(), now, now.plusSeconds(600), null);
    }

    private static String shippedRoutes() throws IOException {
        return Pattern.compile("(group_wait|group_interval|repeat_interval): (\\d+[smh])")
                .matcher(Files.readString(Path.of("conf/alertmanager.yaml")))
                .replaceAll(time -> "%s: %dms"
                        .formatted(
                                time.group(1),
                                Duration.parse("PT" + time.group(2)).toMillis() / SPEED));
    }

    private static AlertmanagerApi api(Alertmanager server) {
        AlertSettings settings = Episodes.settings(server.url());
        return new AlertmanagerApi(settings.urls().get(0), settings, Child.PATIENCE);
    }

    private static void eventually(Callable<Boolean> condition) {
        await().atMost(Child.PATIENCE).until(condition);
    }
}
