package dev.muster.scheduler.nomad.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.muster.input.update.SourceStatus;
import dev.muster.scheduler.nomad.live.Members.Member;
import dev.muster.testing.NomadCluster;
import dev.muster.testing.NomadJob;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The source against a real Nomad with ACLs and mutual TLS. */
class NomadAccessIT {
    private static final String READ_JOBS = "namespace \"*\" { capabilities = [\"list-jobs\", \"read-job\"] }\n";
    private static final String READ_NODES = "node { policy = \"read\" }\n";

    private static NomadCluster nomad;
    private static String shippedPolicy;

    @TempDir
    private Path folder;

    @BeforeAll
    static void start() throws IOException {
        shippedPolicy = Files.readString(Path.of("conf/nomad-policy.hcl"));
        nomad = NomadCluster.builder().acl().mutualTls().start();
        nomad.put("/v1/namespace/shop", "{\"Name\":\"shop\"}");
        nomad.submit(NomadJob.app("shop", "cart", 0).hcl());
    }

    @AfterAll
    static void stop() {
        if (nomad != null) {
            nomad.close();
        }
    }

    private static void applyPolicy(String name, String rules) {
        nomad.put(
                "/v1/acl/policy/" + name,
                JsonNodeFactory.instance
                        .objectNode()
                        .put("Name", name)
                        .put("Rules", rules)
                        .toString());
    }

    private static JsonNode token(String policy, String rules) {
        applyPolicy(policy, rules);
        return nomad.put("/v1/acl/token", "{\"Type\":\"client\",\"Policies\":[\"" + policy + "\"]}");
    }

    /** Watches with the cluster's variables, and these names and values over them. */
    private static Watcher watch(String... variables) {
        Map<String, String> environment = new HashMap<>(nomad.environment());
        for (int i = 0; i < variables.length; i += 2) {
            environment.put(variables[i], variables[i + 1]);
        }
        return Watcher.of(nomad.url(), environment);
    }

    private static Watcher watchWith(String policy, String rules) {
        return watch("NOMAD_TOKEN", token(policy, rules).get("SecretID").asText());
    }

    @Test
    void shouldFollowANewNamespaceWithTheShippedPolicy() {
        try (Watcher watcher = watchWith("muster", shippedPolicy)) {
            watcher.awaitCaughtUp();

            nomad.put("/v1/namespace/late", "{\"Name\":\"late\"}");
            nomad.submit(NomadJob.app("late", "first", 0).hcl());
            watcher.awaitCaughtUp();
            assertThat(watcher.news()).extracting(news -> news.id().toString()).contains("shop/cart", "late/first");

            nomad.submit(NomadJob.app("late", "second", 0).hcl());
            watcher.await(
                    "a frame of the new namespace",
                    () -> watcher.news().stream()
                            .anyMatch(news -> !news.listed() && news.id().job().equals("second")));
        }
    }

    static Stream<List<String>> weakPolicies() {
        return Stream.of(
                List.of(READ_JOBS, "node read"),
                List.of(READ_NODES + READ_JOBS.replace("\"list-jobs\", ", ""), "list-jobs in every namespace"),
                List.of(READ_NODES + READ_JOBS.replace(", \"read-job\"", ""), "read-job in every namespace"),
                List.of(READ_NODES + READ_JOBS.replace("*", "default"), "read-job in every namespace"),
                List.of(
                        READ_NODES + READ_JOBS + "namespace \"shop\" { capabilities = [\"read-job\"] }",
                        "list-jobs in namespace shop"));
    }

    @ParameterizedTest
    @MethodSource("weakPolicies")
    void shouldNameWhatAWeakTokenLacksAndVouchForNothing(List<String> rulesAndLack) {
        try (Watcher watcher = watchWith("weak", rulesAndLack.get(0))) {
            assertThat(watcher.awaitProblem()).contains("lacks " + rulesAndLack.get(1));
            assertThat(watcher.news()).isEmpty();
            assertThat(watcher.sourceStatuses())
                    .extracting(SourceStatus::lastHeard)
                    .containsOnlyNulls();
        }
    }

    @Test
    void shouldNotTakeJobsThatTheTokenCanNoLongerSeeForDeleted() {
        Map<String, String> environment = new HashMap<>(nomad.environment());
        environment.put(
                "NOMAD_TOKEN", token("shrinking", shippedPolicy).get("SecretID").asText());
        try (Watcher watcher =
                new Watcher(Map.of("nomad.url", nomad.url(), "nomad.relist", "1ms"), environment, NomadSplit.START)) {
            watcher.awaitCaughtUp();

            applyPolicy("shrinking", shippedPolicy + "namespace \"shop\" { policy = \"deny\" }");

            assertThat(watcher.awaitProblem()).contains("refuses the token");
            assertThat(watcher.removedJobs()).isEmpty();
        }
    }

    @Test
    void shouldReadTheTokenFileAgainOnceItsTokenIsRevoked() throws IOException {
        JsonNode first = token("muster", shippedPolicy);
        Path file =
                Files.writeString(folder.resolve("token"), first.get("SecretID").asText() + "\n");
        Map<String, String> options = Map.of("nomad.url", nomad.url(), "nomad.tokenFile", file.toString());
        try (Watcher watcher = new Watcher(options, nomad.environment(), NomadSplit.START)) {
            watcher.awaitCaughtUp();

            nomad.delete("/v1/acl/token/" + first.get("AccessorID").asText());
            assertThat(watcher.awaitProblem()).contains("refuses the token");

            Files.writeString(
                    file, token("muster", shippedPolicy).get("SecretID").asText());
            watcher.awaitCaughtUp();
        }
    }

    @Test
    void shouldReadTheServersAndItsTokensLifeWithTheShippedPolicy() throws Exception {
        applyPolicy("muster", shippedPolicy);
        JsonNode token =
                nomad.put("/v1/acl/token", "{\"Type\":\"client\",\"Policies\":[\"muster\"],\"ExpirationTTL\":\"1h\"}");
        Instant expires =
                OffsetDateTime.parse(token.get("ExpirationTime").asText()).toInstant();

        NomadApi api = api(token);

        assertThat(api.members().servers())
                .extracting(Member::name, Member::address, Member::status)
                .containsExactly(tuple("server-1", "127.0.0.1", "alive"));
        assertThat(api.tokenLife().risk(expires.minusSeconds(7 * 60))).isNull();
        assertThat(api.tokenLife().risk(expires.minusSeconds(5 * 60))).startsWith("the Nomad token expires at");
        assertThat(api(token("muster", shippedPolicy)).tokenLife()).isNull();
    }

    private static NomadApi api(JsonNode token) throws NomadException {
        Map<String, String> environment = new HashMap<>(nomad.environment());
        environment.put("NOMAD_TOKEN", token.get("SecretID").asText());
        URI url = URI.create(nomad.url());
        Access access = new Access(Product.NOMAD, List.of(url), null, null, null, null, null);
        return new NomadApi(new ApiFactory(access, url, environment::get).connect());
    }

    @Test
    void shouldAskForATokenIfThereIsNone() {
        try (Watcher watcher = watch("NOMAD_TOKEN", "")) {
            assertThat(watcher.awaitProblem()).contains("wants a token", "NOMAD_TOKEN");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "'NOMAD_CACERT,', certificate is not trusted",
        "'NOMAD_CLIENT_CERT,,NOMAD_CLIENT_KEY,', NOMAD_CLIENT_CERT",
        "'NOMAD_TLS_SERVER_NAME,server.other.nomad', does not have the name",
        "'NOMAD_CACERT,,NOMAD_TLS_SERVER_NAME,server.global.nomad', certificate is not trusted",
        "'NOMAD_REGION,mars', No path to region"
    })
    void shouldSayWhyItCannotConnect(String variables, String problem) {
        try (Watcher watcher = watch(variables.split(",", -1))) {
            assertThat(watcher.awaitProblem()).contains(problem);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "NOMAD_TLS_SERVER_NAME,server.global.nomad,NOMAD_REGION,global",
                "NOMAD_CACERT,,NOMAD_SKIP_VERIFY,true",
                "NOMAD_CACERT,,NOMAD_CAPATH,FOLDER"
            })
    void shouldConnectAsNomadsCliDoes(String variables) throws IOException {
        Files.copy(Path.of(nomad.environment().get("NOMAD_CACERT")), folder.resolve("ca.pem"));

        try (Watcher watcher =
                watch(variables.replace("FOLDER", folder.toString()).split(",", -1))) {
            watcher.awaitCaughtUp();

            assertThat(watcher.news()).extracting(news -> news.id().toString()).contains("shop/cart");
        }
    }
}
