package dev.muster.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import dev.muster.testing.MusterProcess;
import dev.muster.testing.NomadCluster;
import dev.muster.testing.NomadJob;
import dev.muster.testing.Output;
import dev.muster.testing.Replay;
import dev.muster.testing.Tools;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Order(2)
class BacktestIT {
    private static final String REPLY = "marker-of-the-applications-reply";

    @TempDir
    Path scratch;

    private Path out() {
        return scratch.resolve("out");
    }

    private MusterProcess backtest(String settings, String... more) throws IOException {
        Path config = Files.writeString(Files.createTempFile(scratch, "new", ".yaml"), settings);
        List<String> args = new ArrayList<>(List.of("backtest", "--from=" + out(), "--config=" + config));
        args.addAll(List.of(more));
        return MusterProcess.start(args.toArray(String[]::new));
    }

    private JsonNode compare(String settings, String... more) throws IOException {
        try (MusterProcess backtest = backtest(
                settings, Stream.concat(Stream.of("--json"), Stream.of(more)).toArray(String[]::new))) {
            assertThat(backtest.awaitExit()).as("%s", backtest).isZero();
            return Output.json(backtest.stdout());
        }
    }

    private static void assertNoDifference(JsonNode result, int same) {
        assertThat(Stream.of("added", "removed", "moved", "regraded", "uncertain")
                        .map(result::get))
                .as("%s", result)
                .allMatch(JsonNode::isEmpty);
        assertThat(result.get("same").asInt()).isEqualTo(same);
    }

    private String refusal(int exitCode, String settings) throws IOException {
        try (MusterProcess backtest = backtest(settings)) {
            assertThat(backtest.awaitExit()).isEqualTo(exitCode);
            assertThat(backtest.stdout()).isEmpty();
            return backtest.stderr();
        }
    }

    @Test
    void shouldJudgeTheLastOfSeveralDaysFromASnapshotAndRefuseWhatItCannot() throws Exception {
        Replay.runIn(scratch, days(5), "journal: true", 2);

        try (MusterProcess text = backtest("rules: {availability: {for: 5m}}", "--since=1d")) {
            assertThat(text.awaitExit()).isZero();
            assertThat(text.stderr())
                    .startsWith("Replaying the journal from 2026-03-0")
                    .doesNotContain("03-02");
            assertThat(text.stdout())
                    .contains("Episodes: 0 same, 0 added, 1 removed, 0 moved.")
                    .containsPattern("2026-03-06 12:01:00 UTC +critical +availability +default/web .* 2m30s")
                    .doesNotContain("Not judged");
        }
        assertThat(refusal(2, "overrides: [{match: {meta: {tier: gold}}}]"))
                .contains("the meta key tier, which the journal lacks");

        Path journal = out().resolve("journal/records.jsonl");
        Files.writeString(journal, Files.readString(journal).replace("\"kind\":\"task\"", "\"kind\":\"tusk\""));
        assertThat(refusal(1, "")).contains("the journal is damaged");
    }

    /** Both troubles are older than the snapshot from which the last day is replayed. */
    @Test
    void shouldAddAStandingShortfallAndNotRemoveAWeeklyJobsAlertUnderUnchangedWaits() throws Exception {
        List<String> lines = new ArrayList<>(days(5));
        // A replay decodes its first line apart from the rest, so the weekly job must not be that one.
        lines.addAll(0, """
                {'kind':'node','time':'2026-02-26T23:00:00Z','node':'n1','status':'ready'}
                {'kind':'job','time':'2026-02-27T00:00:00Z','job':'weekly','type':'batch','schedule':{'crons':['0 6 * * 5']}}
                {'kind':'job','time':'2026-02-27T06:00:00Z','job':'weekly/1','type':'batch','parent':'weekly','status':'dead'}
                {'kind':'task','time':'2026-02-27T06:00:00Z','job':'weekly/1','task':'w','state':'failed'}
                {'kind':'job','time':'2026-03-01T00:00:00Z','job':'short','groups':[{'count':2}]}
                {'kind':'task','time':'2026-03-01T00:00:00Z','job':'short','task':'s','instance':0,'node':'n1','state':'running'}
                """.replace('\'', '"').lines().toList());
        lines.addAll(lines.size() - 3, """
                {'kind':'job','time':'2026-03-06T06:00:00Z','job':'weekly/2','type':'batch','parent':'weekly','status':'dead'}
                {'kind':'task','time':'2026-03-06T06:00:00Z','job':'weekly/2','task':'w','state':'failed'}
                """.replace('\'', '"').lines().toList());
        Replay.runIn(scratch, lines, "journal: true", 1);

        JsonNode result = compare("rules: {availability: {maxUnavailable: 0}}", "--since=1d");

        assertThat(result.get("added").findValuesAsText("job")).as("%s", result).containsExactly("short");
        assertThat(result.get("removed")).isEmpty();
        assertThat(result.get("uncertain").findValuesAsText("rule")).contains("overdue");
    }

    /** Each noon the only instance of a service is down for three minutes. */
    private static List<String> days(int count) {
        Instant start = Instant.parse("2026-03-02T00:00:00Z");
        String task = "{'kind':'task','time':'%s','job':'web','task':'t%d','instance':0,'node':'n1','state':'%s'}";
        List<String> lines = new ArrayList<>();
        lines.add("{'kind':'job','time':'%s','job':'web','groups':[{'count':1}]}".formatted(start));
        lines.add(task.formatted(start, 0, "running"));
        for (int day = 0; day < count; day++) {
            Instant noon = start.plus(Duration.ofHours(24L * day + 12));
            lines.add(task.formatted(noon, day, "failed"));
            lines.add(task.formatted(noon.plusSeconds(180), day + 1, "running"));
            lines.add("{'kind':'heartbeat','time':'%s'}".formatted(noon.plus(Duration.ofHours(12))));
        }
        return lines.stream().map(line -> line.replace('\'', '"')).toList();
    }

    @Test
    void shouldAgreeWithALiveRunThroughAFailingCheckAnOutageOfNomadAndARestart() throws Exception {
        AtomicBoolean failing = new AtomicBoolean();
        HttpServer application = application(failing);
        try (NomadCluster nomad = NomadCluster.builder().clients("a").start()) {
            String settings = """
                    output: %s
                    state: %s
                    nomad: {url: "%s", checkInterval: 1s}
                    rules: {availability: {for: 2s, clearAfter: 1s}, source-stale: {for: 5s}}
                    """.formatted(out(), scratch.resolve("state"), nomad.url());
            String config =
                    Files.writeString(scratch.resolve("muster.yaml"), settings).toString();
            Path crash = scratch.resolve("crash");
            nomad.submit(checked(application.getAddress().getPort()));
            nomad.submit(NomadJob.app("default", "db", 1).failingOn(crash).hcl());
            nomad.awaitDeployed("web");
            nomad.awaitDeployed("db");

            try (MusterProcess muster = MusterProcess.start("run", "--config", config)) {
                muster.await("both jobs", () -> isLive() && rows("job-stats").size() == 2);
                failing.set(true);
                muster.await("the check's page", () -> episode("availability", "web", "firing") != null);
                failing.set(false);
                muster.await("its end", () -> episode("availability", "web", "resolved") != null);
                nomad.stopServer();
                muster.await("the blindness", () -> episode("source-stale", "", "firing") != null);
                nomad.startServer();
                muster.await("its end", () -> isLive() && episode("source-stale", "", "resolved") != null);
                assertThat(muster.terminate()).isZero();
            }
            Files.createFile(crash);
            try (MusterProcess muster = MusterProcess.start("run", "--config", config)) {
                muster.await("the crash's page", () -> episode("availability", "db", "firing") != null);
                JsonNode web = episode("availability", "web", "resolved");
                Duration longer =
                        Duration.between(time(web, "since"), time(web, "until")).plusSeconds(8);
                Instant late =
                        time(episode("availability", "db", "firing"), "since").plus(longer);
                muster.await(
                        "the longer wait",
                        () -> time(rows("sources").get(0), "asOf").isAfter(late));

                JsonNode unchanged = compare(settings);
                JsonNode patient = compare(settings.replace("for: 2s", "for: " + longer.toSeconds() + "s"));

                assertNoDifference(unchanged, 2);
                assertThat(unchanged.get("unjudged").findValuesAsText("why"))
                        .filteredOn("Muster was blind or stopped"::equals)
                        .hasSizeGreaterThanOrEqualTo(2);
                assertThat(patient.get("removed"))
                        .map(each -> each.get("job").asText())
                        .containsExactly("web");
                assertThat(patient.get("moved"))
                        .map(each -> each.get("job").asText())
                        .containsExactly("db");
                assertThat(patient.get("added")).isEmpty();
            }
        } finally {
            application.stop(0);
        }
        assertThat(Files.readString(out().resolve("journal/records.jsonl")))
                .contains("\"status\":\"failing\"")
                .doesNotContain(NomadJob.SECRET, REPLY);
    }

    private static HttpServer application(AtomicBoolean failing) throws IOException {
        HttpServer server =
                HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), Tools.freePort()), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                exchange.sendResponseHeaders(failing.get() ? 503 : 200, 0);
                exchange.getResponseBody().write(REPLY.getBytes(StandardCharsets.UTF_8));
            }
        });
        server.start();
        return server;
    }

    private static String checked(int port) {
        return NomadJob.app("default", "web", 1).inGroup("""
                network {
                  port "http" { static = %d }
                }
                service {
                  name     = "web"
                  provider = "nomad"
                  address  = "127.0.0.1"
                  port     = "http"
                  check {
                    name     = "alive"
                    type     = "http"
                    path     = "/"
                    interval = "1s"
                    timeout  = "10s"
                  }
                }
                """.formatted(port)).hcl();
    }

    private List<JsonNode> rows(String stream) {
        return Output.of(out()).rows(stream);
    }

    private boolean isLive() {
        return rows("sources").stream()
                .anyMatch(row -> row.get("state").asText().equals("live"));
    }

    private JsonNode episode(String rule, String job, String state) {
        return rows("sla-violations").stream()
                .filter(row -> row.get("rule").asText().equals(rule)
                        && row.path("job").asText().equals(job)
                        && row.get("state").asText().equals(state))
                .findFirst()
                .orElse(null);
    }

    private static Instant time(JsonNode row, String field) {
        return Instant.parse(row.get(field).asText());
    }
}
