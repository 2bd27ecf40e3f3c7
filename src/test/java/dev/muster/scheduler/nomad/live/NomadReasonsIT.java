package dev.muster.scheduler.nomad.live;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.muster.input.update.Update;
import dev.muster.log.row.ClientStatusRow;
import dev.muster.log.row.RunRow;
import dev.muster.state.cluster.Node;
import dev.muster.state.cluster.Requirement;
import dev.muster.state.cluster.Task;
import dev.muster.testing.Child;
import dev.muster.testing.NomadCluster;
import dev.muster.testing.NomadJob;
import dev.muster.testing.NomadVersion;
import dev.muster.testing.OneJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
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

    @ParameterizedTest
    @EnumSource(NomadVersion.class)
    void shouldRequireTheOwnPluginOfAVolumeThatIsListedOrNew(NomadVersion version) throws IOException {
        try (NomadCluster nomad = NomadCluster.builder().version(version).acl().start()) {
            submitWithVolume(nomad, "early", "nfs");
            try (Watcher watcher = Watcher.of(nomad.url(), withShippedPolicy(nomad))) {
                watcher.awaitCaughtUp();
                assertThat(plugins(watcher, "early")).containsExactly("nfs");

                submitWithVolume(nomad, "late", "ebs");

                watcher.await(
                        "the new volume's plugin",
                        () -> plugins(watcher, "late").equals(List.of("ebs")));
                assertThat(watcher.sourceStatus().gaps()).isZero();
            }
        }
    }

    /** Nomad accepts a volume as soon as a job declares its plugin, which need not run. */
    private static void submitWithVolume(NomadCluster nomad, String name, String plugin) {
        nomad.submit(NomadJob.of(plugin, "system")
                .hcl()
                .replace("logs {", "csi_plugin {\n id = \"" + plugin + "\"\n type = \"node\"\n}\nlogs {"));
        nomad.put("/v1/volume/csi/" + name, """
                {"Volumes": [{"ID": "%s", "Name": "%1$s", "PluginID": "%s", "RequestedCapabilities": [
                  {"AccessMode": "multi-node-multi-writer", "AttachmentMode": "file-system"}]}]}
                """.formatted(name, plugin));
        nomad.submit(NomadJob.of(name, "system").inGroup("""
                volume "data" {
                  type            = "csi"
                  source          = "%s"
                  access_mode     = "multi-node-multi-writer"
                  attachment_mode = "file-system"
                }
                """.formatted(name)).hcl());
    }

    private static List<String> plugins(Watcher watcher, String id) {
        return watcher.news().stream()
                .filter(changes -> changes.id().job().equals(id) && changes.job() != null)
                .reduce((earlier, later) -> later)
                .stream()
                .flatMap(changes -> changes.job().groups().get(0).requirements().stream())
                .filter(requirement -> requirement.kind() == Requirement.Kind.CSI_PLUGIN)
                .map(Requirement::name)
                .toList();
    }

    @ParameterizedTest
    @EnumSource(NomadVersion.class)
    void shouldKnowThatNomadHasGivenUpAndThatANodeRetires(NomadVersion version) throws IOException {
        try (NomadCluster nomad = NomadCluster.builder()
                        .version(version)
                        .acl()
                        .clients("a")
                        .start();
                Watcher watcher = Watcher.of(nomad.url(), withShippedPolicy(nomad))) {
            watcher.awaitCaughtUp();
            nomad.submit(NomadJob.service("broken", 1)
                    .running("exit 3")
                    .restarts(0, "15s")
                    .inGroup("update {\n max_parallel = 0\n}")
                    .inGroup("reschedule {\n attempts = 1\n interval = \"1h\"\n delay = \"5s\"\n unlimited = false\n}")
                    .hcl());
            watcher.await(
                    "the last try to fail",
                    () -> tasks(watcher, "broken").stream().anyMatch(Task::abandoned));
            List<Task> tries = tasks(watcher, "broken");
            assertThat(tries).extracting(Task::abandoned).containsExactly(false, true);
            assertThat(tries.get(1).previous()).isEqualTo(tries.get(0).id());
            assertThat(node(watcher).joinedAt()).isBefore(tries.get(0).created().plusSeconds(1));

            String id = nomad.nodeId("a");
            nomad.cli("node", "drain", "-enable", "-yes", "-meta", "drained_by=nomad-autoscaler", id);
            watcher.awaitCaughtUp();
            assertThat(node(watcher)).extracting(Node::draining, Node::retiring).containsExactly(false, true);

            nomad.cli("node", "eligibility", "-enable", id);
            nomad.cli("node", "eligibility", "-disable", id);
            watcher.awaitCaughtUp();
            assertThat(node(watcher)).extracting(Node::eligible, Node::retiring).containsExactly(false, false);
        }
    }

    private static List<Task> tasks(Watcher watcher, String id) {
        OneJob job = follow(watcher, id);
        return job.runs().stream()
                .map(run -> job.task(run.task()))
                .sorted(Comparator.comparing(Task::created))
                .toList();
    }

    private static Node node(Watcher watcher) {
        List<Node> reports = watcher.all(Update::node);
        return reports.get(reports.size() - 1);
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
