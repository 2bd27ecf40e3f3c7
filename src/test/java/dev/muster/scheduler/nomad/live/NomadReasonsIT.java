package dev.muster.scheduler.nomad.live;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.muster.input.update.Update;
import dev.muster.log.row.ClientStatusRow;
import dev.muster.log.row.RunRow;
import dev.muster.testing.Child;
import dev.muster.testing.NomadCluster;
import dev.muster.testing.NomadJob;
import dev.muster.testing.NomadVersion;
import dev.muster.testing.OneJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.awaitility.Awaitility;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Nomad's own reasons on a real cluster, read with the shipped policy. */
class NomadReasonsIT {
    private static final String TOO_BIG = "ephemeral_disk { size = 2000000000 }";
    private static final String NO_SUCH_RACK = "constraint {\n attribute = \"${meta.rack}\"\n value = \"r9\"\n}";

    @ParameterizedTest
    @EnumSource(NomadVersion.class)
    void shouldGiveTheReasonsOfJobsThatWereStuckBeforeTheStartAndOfLaterOnes(NomadVersion version) throws IOException {
        try (NomadCluster nomad =
                NomadCluster.builder().version(version).acl().clients("a").start()) {
            nomad.submit(NomadJob.service("big", 1).inGroup(TOO_BIG).hcl());
            nomad.submit(NomadJob.of("agent", "system").inGroup(TOO_BIG).hcl());
            nomad.submit(NomadJob.of("typo", "batch")
                    .restarts(0, "15s")
                    .inGroup("reschedule {\n attempts = 1\n interval = \"24h\"\n delay = \"1h\"\n}")
                    .hcl()
                    .replace("/bin/sh", "/no/such/program"));
            Awaitility.await("two blocked evaluations and a back-off")
                    .atMost(Child.PATIENCE)
                    .until(() -> nomad.get("/v1/evaluations?status=blocked").size() == 2
                            && !nomad.get("/v1/job/typo/allocations")
                                    .path(0)
                                    .path("FollowupEvalID")
                                    .asText()
                                    .isEmpty());

            try (Watcher watcher = Watcher.of(nomad.url(), withShippedPolicy(nomad))) {
                watcher.awaitCaughtUp();

                assertThat(summary(watcher, "big")).contains("placement fails: disk exhausted on 1 node");
                assertThat(follow(watcher, "agent").rows(ClientStatusRow.class))
                        .extracting(ClientStatusRow::message)
                        .containsExactly("disk exhausted");
                RunRow typo = follow(watcher, "typo").runs().get(0);
                assertThat(typo.message()).startsWith("task main: ").contains("/no/such/program");
                assertThat(typo.nextTry()).isAfter(Instant.now().plusSeconds(1800));

                nomad.submit(NomadJob.service("big", 1).inGroup(NO_SUCH_RACK).hcl());
                watcher.await("the new reason", () -> "1 node ruled out by ${meta.rack} = r9".equals(reason(watcher)));
                // The newest write is now an evaluation's, which must not look as if Nomad had gone back in time.
                watcher.awaitCaughtUp();
                nomad.submit(NomadJob.service("big", 1).hcl());
                watcher.await("the reason to go", () -> reason(watcher) == null);

                assertThat(watcher.sourceStatus().gaps()).isZero();
                assertThat(watcher.all(Update::reject)).isEmpty();
            }
        }
    }

    private static Map<String, String> withShippedPolicy(NomadCluster nomad) throws IOException {
        JsonNode policy = JsonNodeFactory.instance
                .objectNode()
                .put("Name", "muster")
                .put("Rules", Files.readString(Path.of("conf/nomad-policy.hcl")));
        nomad.put("/v1/acl/policy/muster", policy.toString());
        JsonNode token = nomad.put("/v1/acl/token", "{\"Type\":\"client\",\"Policies\":[\"muster\"]}");
        Map<String, String> environment = new HashMap<>(nomad.environment());
        environment.put("NOMAD_TOKEN", token.get("SecretID").asText());
        return environment;
    }

    private static OneJob follow(Watcher watcher, String id) {
        OneJob job = new OneJob().advanceTo(Instant.now());
        watcher.all(Update::node).forEach(node -> job.apply(Update.of(node)));
        watcher.all(Update::nativeUpdate).stream()
                .filter(update -> update.job().job().equals(id))
                .forEach(update -> job.apply(Update.of(update)));
        return job;
    }

    private static String summary(Watcher watcher, String id) {
        OneJob job = follow(watcher, id).advanceTo(Instant.now().plusSeconds(600));
        return job.violations().get(0).finding().summary();
    }

    private static String reason(Watcher watcher) {
        return follow(watcher, "big").stats().groups().get("main").message();
    }
}
