package dev.muster.cli;

import static dev.muster.view.Given.END;
import static dev.muster.view.Given.ended;
import static dev.muster.view.Given.node;
import static dev.muster.view.Given.on;
import static dev.muster.view.Given.run;
import static dev.muster.view.Given.service;
import static dev.muster.view.Given.source;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.cli.Served.Result;
import dev.muster.log.row.SourceState;
import dev.muster.log.row.SourcesRowBuilder;
import dev.muster.log.row.StreamName;
import dev.muster.view.Given;
import dev.muster.view.SlaDays;
import dev.muster.view.SourcesTicker;
import dev.muster.view.WrittenOutput;
import dev.muster.view.web.ListenAddress;
import dev.muster.view.web.WebServer;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine.Help.Ansi;

/** A command from a folder, the same command over HTTP, and its route give one answer. */
class RoutesTest {
    @TempDir
    Path folder;

    private WrittenOutput output;
    private Served served;

    @BeforeEach
    void serveAReplay() throws IOException {
        output = new WrittenOutput(folder)
                .write(END.minusSeconds(600), List.of(source(SourceState.LIVE, END.minusSeconds(600))))
                .write(END.minusSeconds(600), List.of(Given.nastyRows()))
                .write(
                        END,
                        List.of(
                                ended(),
                                node("a").pool("blue").build(),
                                node("b").pool("blue").build(),
                                service("web", 2, 2, 1),
                                on("web", "a", 1).build(),
                                on("web", "b", 1).build(),
                                run("web", "t1", "a").build(),
                                run("gone", "t2", "a").build(),
                                SlaDays.day("web", "2026-01-15", 1000).build(),
                                SlaDays.day("web", "2026-03-01", 100).build()));
        served = Served.from(folder);
    }

    @AfterEach
    void stop() {
        served.close();
    }

    /** The data's age grows between two calls. */
    private static String ageless(String text) {
        return text.replaceAll("\"ageSeconds\":-?\\d+|[\\ddhms ]+ ago", "");
    }

    private Result assertSameEitherWay(String call) {
        Result local = Served.muster(call, folder);
        Result remote = served.muster(call);

        assertThat(ageless(remote.toString())).isEqualTo(ageless(local.toString()));
        return local;
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0 | status                                         | status
            0 | status --all --cluster default                 | status?all=true&cluster=default
            0 | status --cluster other                         | status?cluster=other
            0 | status we                                      | status?job=we
            0 | status gone                                    | status?job=gone
            0 | status --node name-a                           | status?node=name-a
            0 | status --queue <script                         | status?queue=%3Cscript
            0 | status --at 2026-03-02T11:20:10+01:00          | status?at=2026-03-02T11:20:10%2B01:00
            0 | explain web --rule availability                | explain?job=web&rule=availability
            0 | explain --node a                               | explain?node=a
            0 | history                                        | history
            0 | history --node a --since 1h                    | history?node=a&since=1h
            0 | report                                         | report
            0 | report --since 90d --exclude x --exclude y web | report?since=90d&exclude=x&exclude=y&job=web
            0 | drain-check --allow-stale a                    | drain-check?allow-stale=true&node=a&paced=false
            1 | drain-check --allow-stale a b                  | drain-check?allow-stale=true&node=a&node=b
            0 | drain-check --allow-stale --allow web a b      | drain-check?allow-stale=true&allow=web&node=a&node=b
            3 | drain-check --wait 1h a                        | drain-check?wait=1h&node=a
            3 | drain-check --allow-stale typo&node=a          | drain-check?allow-stale=true&node=typo%26node%3Da
            0 | drain-plan --allow-stale --pool blue --max 1   | drain-plan?allow-stale=true&pool=blue&max=1
            1 | drain-plan --allow-stale a n1                  | drain-plan?allow-stale=true&node=a&node=n1
            """)
    void shouldGiveTheCommandsAnswer(int exit, String call, String route) throws Exception {
        assertThat(assertSameEitherWay(call).exit()).isEqualTo(exit);
        String json = assertSameEitherWay(call + " --json").out();

        HttpResponse<String> response = served.get(route);
        assertThat(response.statusCode()).isEqualTo(200);
        assertThat(response.headers().firstValue("Content-Type")).hasValue("application/json; charset=utf-8");
        assertThat(ageless(response.body())).startsWith("{").isEqualTo(ageless(json));
    }

    @Test
    void shouldGiveCsvTextAndColours() throws Exception {
        assertThat(served.get("report?csv=true").body())
                .startsWith("cluster,")
                .isEqualTo(assertSameEitherWay("report --csv").out());
        assertThat(served.get("status?json=false").body()).startsWith("Cluster default. Replay");
        assertThat(ageless(
                        Called.call(new StatusCommand(), Ansi.ON, served.url()).out()))
                .contains("\u001b[1m")
                .isEqualTo(ageless(
                        Called.call(new StatusCommand(), Ansi.ON, folder).out()));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "status typo",
                "status web --node a",
                "explain web --rule none",
                "report --since 3",
                "drain-plan --allow-stale",
                "drain-check --timeout soon a"
            })
    void shouldRefuseTheSameWrongCalls(String call) {
        assertThat(assertSameEitherWay(call).exit()).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            status?from=elsewhere                    | no parameter of status, which takes cluster, node, job
            status?config=muster.yaml                | no parameter
            status?password-file=password            | no parameter
            status?help=true                         | no parameter
            status?job=--config%3Dmuster.yaml        | no job
            status?job=@pom.xml                      | no job
            status?node=--json                       | no node
            status?job=a&job=b                       | Unmatched argument
            status?stale-after=1s&stale-after=1d     | only once
            drain-check                              | Missing required parameter
            drain-check?nodes=a                      | no parameter of drain-check
            drain-check?node=a&allow-stale=          | allow-stale must be true or false
            drain-check?node=a&wait=long             | --wait must be a duration
            drain-plan?allow-stale=true              | name the nodes
            drain-plan?node=a&max=many               | not an int
            drain-plan?node=a&claim=true             | no parameter
            report?csv=true&json=true                | only one of
            """)
    void shouldSayWhatIsWrongWithARequest(String route, String complaint) throws Exception {
        HttpResponse<String> response = served.get(route);

        assertThat(response.statusCode()).isEqualTo(400);
        assertThat(response.body()).startsWith("{\"error\":").contains(complaint);
    }

    @Test
    void shouldOfferOnlyTheReadersAndTakeAForm() throws Exception {
        assertThat(served.get("serve").statusCode()).isEqualTo(404);
        assertThat(served.get("backtest").statusCode()).isEqualTo(404);
        assertThat(served.send("DELETE", "status", "").statusCode()).isEqualTo(405);
        assertThat(served.send("POST", "status", "job=%").statusCode()).isEqualTo(400);
        assertThat(served.send("POST", "drain-check?node=a", "node=b&allow-stale=true")
                        .body())
                .contains("\"verdict\":\"unsafe\"");
        assertThat(assertSameEitherWay("drain-check --allow-stale" + " a".repeat(500) + " b")
                        .exit())
                .isEqualTo(1);
    }

    @Test
    void shouldSeeWhatWasWrittenJustBeforeTheRequest() {
        assertThat(served.muster("drain-check --allow-stale a").exit()).isZero();

        output.write(
                node("b").draining(true).build(),
                SlaDays.day("api", "2026-03-01", 5).build());
        assertThat(served.muster("report").out()).contains("default/api");
        assertThat(served.muster("drain-check --allow-stale a").exit()).isEqualTo(1);

        output.write(source(SourceState.LIVE, Instant.now().minusSeconds(40)));
        assertThat(served.muster("status").out()).startsWith("Cluster default. Stale");
        assertThat(served.muster("status --stale-after 1h").out()).startsWith("Cluster default. Live");
    }

    @Test
    void shouldCallADrainSafeOnlyFromDataNewerThanTheRequest() throws Exception {
        try (SourcesTicker unused = new SourcesTicker(output, Given::live)) {
            assertThat(served.muster("drain-check a").exit()).isZero();
        }
        output.write(source(SourceState.LIVE, Instant.now().plusSeconds(20)));

        assertThat(served.get("drain-check?node=a&timeout=300ms").body())
                .contains("\"verdict\":\"unknown\"", "newer than the start of this check");
    }

    @ParameterizedTest
    @CsvSource({"device-stats, 0, Unknown", "node-specs, 3, Replay"})
    void shouldDoubtOnlyTheAnswersThatNeedAStream(String omitted, int drainExit, String status) throws Exception {
        output.write(
                SourcesRowBuilder.builder(ended()).omitted(List.of(omitted)).build());

        assertThat(assertSameEitherWay("drain-check --allow-stale a").exit()).isEqualTo(drainExit);
        assertThat(assertSameEitherWay("status").out()).startsWith("Cluster default. " + status);
    }

    @Test
    void shouldNotAnswerFromMemoryOnceTheOutputCannotBeRead() throws Exception {
        assertThat(served.muster("drain-check --allow-stale a").exit()).isZero();
        Path file = output.file(StreamName.JOB_STATS);
        Files.delete(file);
        Files.createDirectory(file);

        assertThat(assertSameEitherWay("drain-check --allow-stale a").exit()).isEqualTo(3);
        assertSameEitherWay("status");
    }

    @Test
    void shouldAnswerWhileTheServerIsStillStarting() throws Exception {
        try (Served starting = startAtOnce(Duration.ofSeconds(30))) {
            assertThat(starting.muster("drain-check --allow-stale a b").exit()).isEqualTo(1);
        }
    }

    @ParameterizedTest
    @CsvSource({"5, 10, '', Stale", "600, 40, '', Stale", "5, 10, ' --stale-after 1h', Live"})
    void shouldTakeTheStricterOfTheServersLimitAndTheDefault(int limit, int age, String option, String state)
            throws Exception {
        output.write(source(SourceState.LIVE, Instant.now().minusSeconds(age)));
        try (Served other = startAtOnce(Duration.ofSeconds(limit))) {
            assertThat(other.muster("status" + option).out()).startsWith("Cluster default. " + state);
        }
    }

    private Served startAtOnce(Duration staleAfter) throws IOException {
        return new Served(WebServer.startAtOnce(
                Given.reading(folder),
                ListenAddress.of("127.0.0.1:0", List.of()),
                null,
                staleAfter,
                new Routes(staleAfter)));
    }

    @Test
    void shouldWantThePasswordAndNeverShowIt(@TempDir Path secrets) throws Exception {
        Path file = Files.writeString(secrets.resolve("password"), "s3cr+t/é\n");
        try (Served guarded = Served.from(folder, 0, file)) {
            String place = guarded.url().getAuthority();

            assertThat(guarded.get("status").statusCode()).isEqualTo(401);
            assertThat(guarded.muster("status").err()).contains("give --password-file");
            assertThat(guarded.muster("status --password-file " + file).exit()).isZero();
            assertThat(Served.muster("status", "http://me:s3cr+t%2F%C3%A9@" + place)
                            .exit())
                    .isZero();
            assertThat(List.of(
                            Served.muster("status", "http://me:s3cr@" + place),
                            Served.muster("drain-check --allow-stale --claim a", "http://me:s3cr@" + place),
                            Served.muster("status", "http://me:s3cr%@" + place),
                            Served.muster("status", "http://me:s3cr/t@" + place),
                            Served.muster("serve", "http://me:s3cr@" + place),
                            Served.muster("status --form=http://me:s3cr@" + place, folder)))
                    .allSatisfy(result -> assertThat(result.toString()).doesNotContain("s3cr"))
                    .extracting(Result::exit)
                    .containsExactly(1, 3, 2, 2, 2, 2);
        }
    }
}
