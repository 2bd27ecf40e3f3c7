package dev.muster.scheduler.nomad.live;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.log.row.SourceState;
import dev.muster.log.row.SourcesRow;
import dev.muster.testing.Alertmanager;
import dev.muster.testing.Alertmanager.Notice;
import dev.muster.testing.MusterProcess;
import dev.muster.testing.NomadCluster;
import dev.muster.testing.NomadCluster.Server;
import dev.muster.testing.NomadJob;
import dev.muster.testing.Output;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Three real Nomad servers, of which one is lost. */
@Order(2)
class NomadServersIT {
    private static final Duration FOR = Duration.ofSeconds(2);

    @TempDir
    private Path folder;

    private NomadCluster nomad;

    @BeforeEach
    void start() {
        nomad = NomadCluster.builder().servers(3).clients("a").start();
    }

    @AfterEach
    void stop() {
        if (nomad != null) {
            nomad.close();
        }
    }

    @Test
    void shouldPageForAServiceThatFailsAsTheLeaderDiesAndMakeATicketOfTheServer() throws IOException {
        Path fail = folder.resolve("fail");
        nomad.submit(NomadJob.app("default", "web", 1).failingOn(fail).hcl());
        nomad.awaitDeployed("web");
        List<Server> servers = nomad.awaitAllServers();
        Server leader = servers.get(0);
        String routes =
                Files.readString(Path.of("conf/alertmanager.yaml")).replace("group_wait: 30s", "group_wait: 0s");
        try (Alertmanager alertmanager = Alertmanager.start(routes);
                MusterProcess muster = run(servers, alertmanager)) {
            muster.await(
                    "a live source",
                    () -> output().rows(SourcesRow.class).stream().anyMatch(row -> row.state() == SourceState.LIVE));

            leader.kill();
            Files.createFile(fail);
            Instant failed = Instant.now();

            muster.await(
                    "the alert",
                    () -> !alertmanager.firing("MusterAvailability").isEmpty());
            assertThat(Duration.between(failed, Instant.now())).isLessThan(FOR.plusSeconds(30));
            muster.await(
                    "the ticket",
                    () -> !alertmanager.statuses("MusterSourceAtRisk").isEmpty());
            assertThat(alertmanager.notices())
                    .filteredOn(notice -> notice.name().equals("MusterSourceAtRisk"))
                    .singleElement()
                    .returns("tickets", Notice::receiver)
                    .extracting(notice -> notice.annotations().get("summary"))
                    .asString()
                    .contains("server " + leader.name() + " (127.0.0.1)", "2 of 3 servers are alive");
            assertThat(output().records("sla-violations"))
                    .extracting(record -> record.path("rule").asText())
                    .contains("availability")
                    .doesNotContain("source-stale");
        }
    }

    private MusterProcess run(List<Server> servers, Alertmanager alertmanager) throws IOException {
        Path settings = Files.writeString(folder.resolve("muster.yaml"), """
                parallelism: 1
                rules: {availability: {for: %ds}, source-at-risk: {for: 1s}, source-stale: {for: 30s}}
                """.formatted(FOR.toSeconds()));
        List<String> args = new ArrayList<>(List.of("run", "--config", settings.toString()));
        args.addAll(List.of("--output", folder.resolve("out").toString(), "--alertmanager", alertmanager.url()));
        servers.forEach(server -> args.addAll(List.of("--nomad", server.url())));
        return MusterProcess.start(Map.of(), args);
    }

    private Output output() {
        return Output.of(folder.resolve("out"));
    }

    @Test
    void shouldLeaveAFrozenServerAndRememberItAcrossARestart() throws IOException {
        nomad.submit(NomadJob.app("default", "before", 0).hcl());
        List<Server> servers = nomad.awaitAllServers();
        Server follower = servers.get(1);
        Map<String, ?> options = Map.of(
                "nomad.url",
                List.of(follower.url(), servers.get(2).url(), servers.get(0).url()));
        NomadSplit stopped;
        try (Watcher watcher = new Watcher(options, Map.of(), NomadSplit.START)) {
            watcher.awaitCaughtUp();

            follower.freeze();
            Instant frozen = Instant.now();
            watcher.awaitCaughtUp();
            assertThat(Duration.between(frozen, Instant.now())).isLessThan(Duration.ofSeconds(15));

            nomad.submit(NomadJob.app("default", "after", 0).hcl());
            watcher.await(
                    "a frame from the next server",
                    () -> watcher.news().stream()
                            .anyMatch(news -> !news.listed() && news.id().job().equals("after")));
            assertThat(watcher.awaitRisk()).contains(follower.name(), "2 of 3");
            assertThat(watcher.sourceStatus().gaps()).isZero();
            stopped = watcher.checkpoint();
        }

        try (Watcher watcher = new Watcher(options, Map.of(), stopped)) {
            watcher.awaitCaughtUp();
            assertThat(watcher.sourceStatuses())
                    .allSatisfy(status -> assertThat(status.risk()).contains(follower.name()));

            follower.thaw();
            watcher.await("the end of the risk", () -> watcher.sourceStatus().risk() == null);
        }
    }
}
