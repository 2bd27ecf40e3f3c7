package dev.muster.cli;

import static dev.muster.view.Given.ended;
import static dev.muster.view.Given.node;
import static dev.muster.view.Given.on;
import static dev.muster.view.Given.service;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.muster.cli.Served.Result;
import dev.muster.log.row.ClientStatus;
import dev.muster.log.row.CoverageRow;
import dev.muster.log.row.Needs;
import dev.muster.log.row.NodeSpecRow;
import dev.muster.log.row.SystemGroupStats;
import dev.muster.state.cluster.JobType;
import dev.muster.state.cluster.Resources;
import dev.muster.state.job.GroupState;
import dev.muster.testing.Child;
import dev.muster.view.Given;
import dev.muster.view.SourcesTicker;
import dev.muster.view.WrittenOutput;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The service web has an instance on each of six nodes, and may lose one. */
class ClaimsTest {
    private static final List<String> NODES = List.of("a", "b", "c", "d", "e", "f");

    @TempDir
    Path folder;

    private WrittenOutput output;
    private Served served;

    @BeforeEach
    void serve() throws IOException {
        output = new WrittenOutput(folder).write(ended(), service("web", 6, 6, 1));
        NODES.forEach(id -> output.write(node(id).build(), on("web", id, 1).build()));
        served = Served.from(folder);
    }

    @AfterEach
    void stop() {
        served.close();
    }

    private Result check(String args) {
        return served.muster("drain-check --allow-stale " + args);
    }

    private Path file() {
        return folder.resolve(".claims.json");
    }

    @Test
    void shouldTellOnlyOneOfManyScriptsThatItIsSafe() throws IOException, InterruptedException {
        try (SourcesTicker unused = new SourcesTicker(output, Given::live);
                Served second = Served.from(folder)) {
            List<CompletableFuture<Result>> scripts = NODES.stream()
                    .map(id -> CompletableFuture.supplyAsync(
                            () -> (id.compareTo("d") < 0 ? served : second).muster("drain-check --claim " + id),
                            task -> new Thread(task).start()))
                    .toList();

            assertThat(scripts.stream().map(script -> script.join().exit()))
                    .containsExactlyInAnyOrder(0, 1, 1, 1, 1, 1);
        }
    }

    @Test
    void shouldShowAClaimToOtherChecksAndPlans() {
        assertThat(check("--claim a").out()).startsWith("SAFE").contains("Claimed until ");

        assertThat(check("b").out())
                .startsWith("UNSAFE")
                .contains("in the last two minutes: name-a.", "1 here, 1 on draining nodes");
        assertThat(check("b --json").out())
                .contains("\"draining\":[\"name-a\"]", "\"claimed\":[\"name-a\"]")
                .doesNotContain("claimedUntil");
        assertThat(served.muster("drain-plan --allow-stale --json a b").out())
                .contains("\"waves\":[[\"a\"]]", "\"blocked\":[{\"node\":\"b\"", "\"claimed\":[\"name-a\"]");
    }

    @Test
    void shouldBindAReaderOfTheFolder() {
        check("--claim a");

        assertThat(Served.muster("drain-check --allow-stale b", folder).exit()).isEqualTo(1);
        assertThat(Served.muster("drain-plan --allow-stale a b", folder).exit()).isEqualTo(1);
    }

    @Test
    void shouldCountAClaimedNodeThatIsAmidASystemJobsUpdate() {
        SystemGroupStats updating = new SystemGroupStats(GroupState.UP, 4, 2, 2, null, false, false, true);
        output.write(
                Given.job("agent", JobType.SYSTEM, Given.group(4, 2, 0, null)).build(),
                new CoverageRow("default", "agent", 4, Map.of(), 2, null, null, null, Map.of("main", updating)),
                node("g").build(),
                node("h").build(),
                on("agent", "a", 1).build(),
                on("agent", "b", 1).build(),
                on("agent", "g", 0)
                        .status(ClientStatus.STARTING)
                        .serving(Map.of())
                        .build(),
                on("agent", "h", 0)
                        .status(ClientStatus.STARTING)
                        .serving(Map.of())
                        .build());
        assertThat(check("g h").exit()).isEqualTo(1);

        assertThat(check("--claim g").exit()).isZero();

        assertThat(check("--claim h").exit()).isEqualTo(1);
        assertThat(check("--claim g").exit()).isZero();
    }

    @Test
    void shouldFindNoRoomOnAClaimedNode() {
        Needs.OfGroup anywhere = new Needs.OfGroup(List.of(), List.of(), Resources.NONE);
        output.write(Given.job("web", JobType.SERVICE, Given.group(6, 6, 0, null))
                .needs(new Needs(List.of("*"), null, List.of(), Map.of("main", anywhere)))
                .build());
        NODES.forEach(id -> output.write(new NodeSpecRow(id, Map.of(), Map.of(), Resources.NONE)));
        assertThat(check("--require-room a").exit()).isZero();

        assertThat(check("--claim b c d e f").exit()).isZero();

        assertThat(check("--require-room a").out()).startsWith("UNSAFE").contains("No other node has room");
    }

    @Test
    void shouldClaimOnlyIfAskedToAndSafe() {
        assertThat(check("a").exit()).isZero();
        assertThat(check("--claim a b").exit()).isEqualTo(1);
        assertThat(check("--claim a typo").exit()).isEqualTo(3);
        assertThat(served.muster("drain-check --claim a").exit()).isEqualTo(3);

        assertThat(check("--claim c").exit()).isZero();
    }

    @Test
    void shouldLastTwoMinutesAndBeRenewedByARetry() throws IOException {
        check("--claim a");
        Instant before = Instant.now();
        assertThat(check("--claim name-a").exit()).isZero();

        List<String> expiries = Pattern.compile("\\d{4}-[^\"]+Z")
                .matcher(Files.readString(file()))
                .results()
                .map(MatchResult::group)
                .toList();
        assertThat(expiries).hasSize(1);
        assertThat(Instant.parse(expiries.get(0)))
                .isBetween(before.plusMillis(119_999), Instant.now().plusSeconds(120));

        Files.writeString(file(), Files.readString(file()).replace(expiries.get(0), before.toString()));
        assertThat(check("--claim b").exit()).isZero();
    }

    @Test
    void shouldOutlastARestart() throws IOException {
        check("--claim a");
        served.close();
        assertThat(check("b").exit()).isEqualTo(3);

        served = Served.from(folder);

        assertThat(check("--claim b").exit()).isEqualTo(1);
    }

    @Test
    void shouldWaitThroughARestart() throws IOException {
        URI url = served.url();
        served.close();
        StringWriter err = new StringWriter();
        String[] call = {"drain-check", "--from=" + url, "--allow-stale", "--wait=2m", "--claim", "a"};
        CompletableFuture<Integer> script = CompletableFuture.supplyAsync(
                () -> Main.execute(new PrintWriter(new StringWriter()), new PrintWriter(err), call));
        await().atMost(Child.PATIENCE).until(() -> err.toString().startsWith("Waiting: cannot ask"));

        served = Served.from(folder, url.getPort(), null);

        assertThat(script.join()).isZero();
        assertThat(check("b").exit()).isEqualTo(1);
    }

    @Test
    void shouldNotSaySafeIfClaimsCannotBeStoredOrRead() throws IOException {
        Files.createDirectories(Path.of(file() + ".new", "in-the-way"));
        assertThat(check("--claim a").out()).startsWith("UNKNOWN").contains("cannot write the claims");

        Files.writeString(file(), "[{");
        assertThat(check("a").out()).startsWith("UNKNOWN").contains("cannot read the claims");
    }

    @ParameterizedTest
    @CsvSource({
        "GET,  User-Agent,     curl/8.5.0,          200",
        "POST, User-Agent,     Mozilla/5.0,         200",
        "GET,  User-Agent,     Mozilla/5.0,         403",
        "POST, Origin,         http://example.test, 403",
        "GET,  Sec-Fetch-Site, cross-site,          403",
        "GET,  Sec-Purpose,    prefetch,            403",
        "HEAD, User-Agent,     curl/8.5.0,          403"
    })
    void shouldTakeClaimsOnlyFromScripts(String method, String header, String value, int status) throws Exception {
        String route = "drain-check?allow-stale=true&node=a";

        assertThat(served.send(method, route, "", header, value).statusCode()).isEqualTo(200);
        assertThat(served.send(method, route + "&claim=true", "", header, value).statusCode())
                .isEqualTo(status);
        assertThat(check("b").exit()).isEqualTo(status == 200 ? 1 : 0);
    }

    @Test
    void shouldBeRefusedFromAFolder() {
        Result result = Served.muster("drain-check --allow-stale --claim a", folder);

        assertThat(result.exit()).isEqualTo(2);
        assertThat(result.out()).isEmpty();
        assertThat(result.err()).hasLineCount(1).contains("--claim needs --from http://");
    }
}
