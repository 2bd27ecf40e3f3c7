package dev.muster.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.muster.testing.Consul;
import dev.muster.testing.MusterProcess;
import dev.muster.testing.NomadCluster;
import dev.muster.testing.NomadJob;
import dev.muster.testing.Output;
import dev.muster.testing.Tools;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** Service checks on a real Nomad and a real Consul. One server here answers the checks of every application. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Order(2)
class ServiceChecksIT {
    private static final String REPLY = "marker-of-the-applications-reply";
    private static final Duration FOR = Duration.ofSeconds(2);

    /** The paths that answer 503. Each is {@code /JOB/NODE}. */
    private static final Set<String> FAILING = ConcurrentHashMap.newKeySet();

    @TempDir
    static Path scratch;

    private static HttpServer applications;
    private static NomadCluster nomad;
    private static Consul consul;
    private static MusterProcess muster;
    private static Map<String, String> tokens;

    @BeforeAll
    static void start() throws IOException {
        applications = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), Tools.freePort()), 0);
        applications.createContext("/", ServiceChecksIT::answer);
        applications.start();
        consul = new Consul(scratch.resolve("consul"));
        nomad = NomadCluster.builder().clients("a", "b").acl().start();
        nomad.cli(
                "acl",
                "policy",
                "apply",
                "muster",
                Path.of("conf/nomad-policy.hcl").toAbsolutePath().toString());
        tokens = Map.of(
                "NOMAD_TOKEN",
                nomad.put("/v1/acl/token", "{\"Type\": \"client\", \"Policies\": [\"muster\"]}")
                        .path("SecretID")
                        .asText(),
                "CONSUL_HTTP_TOKEN",
                consul.token(Path.of("conf/consul-policy.hcl")));
        Files.writeString(
                scratch.resolve("muster.yaml"), """
                output: %s/out
                state: %1$s/state
                nomad: {url: "%s", checkInterval: 1s}
                consul: {url: "%s"}
                rules: {availability: {maxUnavailable: 1, for: %ds, clearAfter: 1s}}
                """.formatted(scratch, nomad.url(), consul.url(), FOR.toSeconds()));
        startMuster();
    }

    private static void startMuster() {
        muster = MusterProcess.start(
                tokens, "run", "--config", scratch.resolve("muster.yaml").toString());
    }

    @AfterAll
    static void stop() throws Exception {
        for (AutoCloseable each : new AutoCloseable[] {muster, nomad, consul}) {
            if (each != null) {
                each.close();
            }
        }
        applications.stop(0);
    }

    private static void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            exchange.sendResponseHeaders(
                    FAILING.contains(exchange.getRequestURI().getPath()) ? 503 : 200, 0);
            exchange.getResponseBody().write(REPLY.getBytes(StandardCharsets.UTF_8));
        }
    }

    /** Nomad reserves the port on each node, so each has one instance. */
    private static String web(String release) {
        return NomadJob.service("web", 2)
                .variable("RELEASE", release)
                .inGroup("""
                update {
                  max_parallel     = 2
                  min_healthy_time = "1s"
                }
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
                    path     = "/%s/${node.unique.name}"
                    interval = "1s"
                    timeout  = "1s"
                  }
                }
                """.formatted(applications.getAddress().getPort(), release))
                .hcl();
    }

    @Test
    @Order(1)
    void shouldPageForACheckThatFailsAfterAHealthyDeployment() throws IOException {
        nomad.submit(web("web"));
        nomad.awaitDeployed("web");
        awaitAvailable("web", 2);
        assertThat(drain("b", "1m").exit()).isZero();

        failEverywhere("web", "alive");

        // A result is checkpointed like any update, so the episode outlasts a restart.
        assertThat(muster.terminate()).as("%s", muster).isIn(0, 143);
        assertThat(muster.stdout() + muster.stderr()).doesNotContain(REPLY);
        muster.close();
        startMuster();
        assertThat(drain("b", "2m").out()).contains("Live");
        assertThat(episodes("web")).singleElement().matches(episode -> !episode.has("until"));

        recover("web");
    }

    @Test
    @Order(2)
    void shouldPageNobodyForAReleaseThatIsSlowToPassItsCheck() {
        FAILING.addAll(List.of("/slow/a", "/slow/b"));
        nomad.submit(web("slow"));
        muster.await(
                "the new tasks to fail their check",
                () -> 2
                        == output().rows("runs", "specVersion", "1").stream()
                                .filter(run -> run.path("message").asText().contains("alive"))
                                .count());
        awaitClock(FOR.multipliedBy(2));
        FAILING.clear();
        awaitAvailable("web", 2);

        assertThat(episodes("web")).hasSize(1);
    }

    @Test
    @Order(3)
    void shouldPageNobodyAndAllowNoDependentDrainWhileANodeIsFrozen() {
        nomad.awaitDeployed("web");
        nomad.signalClient("a", "STOP");
        try {
            muster.await(
                    "the results to be unknown",
                    () -> source().at("/unknownChecks/tasks").asInt() == 1);
            awaitClock(FOR.multipliedBy(2));

            assertThat(drain("b", "4s"))
                    .matches(called -> called.exit() == 3 && called.out().contains("checks are unknown on a"));
            assertThat(drain("a", "1m").exit()).isZero();
            assertThat(group("web").path("available").asInt()).isEqualTo(2);
            assertThat(episodes("web")).hasSize(1);
        } finally {
            nomad.signalClient("a", "CONT");
        }
        assertThat(drain("b", "1m").exit()).isZero();
    }

    /** Nomad places no job with a Consul service beside a Consul this old, so the test registers it in Nomad's stead. */
    @Test
    @Order(4)
    void shouldPageForACheckInConsul() throws IOException {
        nomad.submit(NomadJob.service("api", 2)
                .inJob("constraint { distinct_hosts = true }")
                .healthyAfter("1s")
                .hcl());
        nomad.awaitDeployed("api");
        for (JsonNode allocation : nomad.get("/v1/job/api/allocations")) {
            String url = "http://127.0.0.1:%d/api/%s"
                    .formatted(
                            applications.getAddress().getPort(),
                            allocation.path("NodeName").asText());
            consul.register(allocation.path("ID").asText(), "api", "answers", url);
        }
        // A check that has never passed would only be awaited, so Muster must see these pass first.
        awaitClock(Duration.ofSeconds(5));
        awaitAvailable("api", 2);

        failEverywhere("api", "answers");
        recover("api");

        consul.kill();
        muster.await(
                "the results to be unknown",
                () -> source().at("/unknownChecks/problem").asText().contains("Consul"));
        assertThat(drain("b", "4s"))
                .matches(called -> called.exit() == 3 && called.out().contains("default/api"));
        assertThat(muster.stdout() + muster.stderr()).doesNotContain(tokens.values());
    }

    private static void failEverywhere(String job, String check) {
        FAILING.add("/" + job + "/a");
        awaitAvailable(job, 1);
        assertThat(drain("b", "1m"))
                .matches(called -> called.exit() == 1 && called.out().contains("default/" + job));

        Instant failed = Instant.now();
        FAILING.add("/" + job + "/b");
        muster.await("the alert", () -> !episodes(job).isEmpty());

        JsonNode episode = episodes(job).get(0);
        assertThat(episode.path("summary").asText()).contains("2 unhealthy on a and b (failing check: " + check + ")");
        assertThat(episode.at("/causes/failure").asInt()).isEqualTo(2);
        assertThat(Instant.parse(episode.path("firedAt").asText()))
                .isBefore(failed.plus(FOR).plusSeconds(30));
    }

    private static void recover(String job) throws IOException {
        FAILING.clear();
        muster.await("the alert to resolve", () -> episodes(job).get(0).has("resolvedAt"));
        awaitAvailable(job, 2);
        for (String folder : List.of("out", "state")) {
            for (File file : FileUtils.listFiles(scratch.resolve(folder).toFile(), null, true)) {
                assertThat(contentIfStillThere(file))
                        .as("%s", file)
                        .doesNotContain(REPLY)
                        .doesNotContain(tokens.values());
            }
        }
    }

    private static String contentIfStillThere(File file) throws IOException {
        try {
            return Files.readString(file.toPath(), StandardCharsets.ISO_8859_1);
        } catch (NoSuchFileException replacedCheckpoint) {
            return "";
        }
    }

    private static void awaitAvailable(String job, int count) {
        muster.await(
                count + " available of " + job,
                () -> group(job).path("available").asInt() == count
                        && !group(job).has("unknownChecks"));
    }

    /** Waits until Muster has judged this much more time. */
    private static void awaitClock(Duration more) {
        Instant time = Instant.now().plus(more);
        muster.await(
                "the clock", () -> Instant.parse(source().path("asOf").asText()).isAfter(time));
    }

    private static Called drain(String node, String timeout) {
        return Called.call(new DrainCheckCommand(), scratch.resolve("out"), "--timeout", timeout, node);
    }

    private static Output output() {
        return Output.of(scratch.resolve("out"));
    }

    private static JsonNode source() {
        return output().rows("sources").get(0);
    }

    private static JsonNode group(String job) {
        return output().rows("job-stats", "job", job).stream()
                .map(row -> row.at("/groups/main"))
                .findFirst()
                .orElse(MissingNode.getInstance());
    }

    private static List<JsonNode> episodes(String job) {
        return output().rows("sla-violations", "job", job);
    }
}
