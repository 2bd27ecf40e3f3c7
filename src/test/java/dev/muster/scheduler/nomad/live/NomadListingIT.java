package dev.muster.scheduler.nomad.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.input.update.Update;
import dev.muster.log.row.Reject;
import dev.muster.log.row.RunRow;
import dev.muster.log.row.SourceState;
import dev.muster.log.row.SourcesRow;
import dev.muster.scheduler.nomad.Allocation;
import dev.muster.scheduler.nomad.JobChanges;
import dev.muster.state.cluster.JobStatus;
import dev.muster.state.nomad.Deployment;
import dev.muster.testing.Child;
import dev.muster.testing.MusterProcess;
import dev.muster.testing.NomadCluster;
import dev.muster.testing.NomadJob;
import dev.muster.testing.NomadVersion;
import dev.muster.testing.Output;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(NomadVersion.class)
@Order(2)
class NomadListingIT {
    private final NomadVersion version;

    NomadListingIT(NomadVersion version) {
        this.version = version;
    }

    @Test
    void shouldListMoreThanFitsOnAPageAndSurviveAJobThatCannotBeRead(@TempDir Path out) {
        List<String> ids = IntStream.range(0, 510)
                .mapToObj(number -> "団/job-" + number + "?#%+ü")
                .toList();
        try (NomadCluster nomad =
                NomadCluster.builder().version(version).clients("a").start()) {
            // The node still counts as ready, so it is given allocations that nothing runs.
            nomad.killClient("a");
            nomad.register(nomad.parse(NomadJob.app("default", "any", 0).hcl()).put("ID", ".."));
            ObjectNode job = nomad.parse(NomadJob.app("default", "any", 1).hcl());
            job.withObject("/TaskGroups/0").putObject("EphemeralDisk").put("SizeMB", 10);
            job.withObject("/TaskGroups/0/Tasks/0")
                    .putObject("LogConfig")
                    .put("MaxFiles", 1)
                    .put("MaxFileSizeMB", 1);
            ((ObjectNode) job.at("/TaskGroups/0/Tasks/0"))
                    .putObject("Resources")
                    .put("CPU", 1)
                    .put("MemoryMB", 10);
            ids.forEach(id -> nomad.register(job.put("ID", id)));
            await().atMost(Child.PATIENCE)
                    .pollInterval(Duration.ofSeconds(1))
                    .until(() -> nomad.get("/v1/allocations").size() == ids.size());
            List<String> allocations = idsOnBothSidesOfIndex100(nomad.get("/v1/allocations"));
            List<String> deployments = idsOnBothSidesOfIndex100(nomad.get("/v1/deployments"));

            try (Watcher watcher = Watcher.of(nomad.url(), Map.of())) {
                watcher.awaitCaughtUp();

                List<JobChanges> listed = watcher.news().stream()
                        .filter(news -> news.listed() && news.job() != null)
                        .toList();
                assertThat(listed).extracting(news -> news.id().job()).hasSameElementsAs(ids);
                assertThat(listed)
                        .flatExtracting(JobChanges::allocations)
                        .extracting(Allocation::id)
                        .hasSameElementsAs(allocations);
                assertThat(listed)
                        .flatExtracting(JobChanges::deployments)
                        .extracting(Deployment::id)
                        .hasSameElementsAs(deployments);
                assertThat(watcher.all(Update::reject))
                        .extracting(Reject::cause)
                        .first()
                        .asString()
                        .contains("no valid path");
            }
            if (version == NomadVersion.OLD) {
                assertMusterGoesLiveWith(allocations, nomad, out);
            }
        }
    }

    private static List<String> idsOnBothSidesOfIndex100(JsonNode list) {
        assertThat(list.valueStream().map(entry -> entry.get("CreateIndex").asLong()))
                .hasSizeGreaterThan(500)
                .anyMatch(index -> index < 100)
                .anyMatch(index -> index > 100);
        return list.valueStream().map(entry -> entry.get("ID").asText()).toList();
    }

    private static void assertMusterGoesLiveWith(List<String> allocations, NomadCluster nomad, Path out) {
        try (MusterProcess muster =
                MusterProcess.start("run", "--nomad", nomad.url(), "--output", out.toString(), "--parallelism", "1")) {
            muster.await("a live source and a run for each allocation", () -> {
                Output output = Output.of(out);
                return output.rows(SourcesRow.class).stream().anyMatch(row -> row.state() == SourceState.LIVE)
                        && output.rows(RunRow.class).stream()
                                .map(RunRow::task)
                                .toList()
                                .containsAll(allocations);
            });
        }
    }

    @Test
    void shouldNameADisabledEventBrokerAndNotTheToken() {
        try (NomadCluster nomad = NomadCluster.builder()
                        .version(version)
                        .acl()
                        .hcl("server { enable_event_broker = false }")
                        .start();
                Watcher watcher = Watcher.of(nomad.url(), nomad.environment())) {
            assertThat(watcher.awaitProblem()).contains("event broker is disabled");
        }
    }

    @Test
    void shouldReadJobsWhoseIdsEndLikeARouteAsItReadsOthers() {
        List<String> ids = List.of(
                "plain",
                "team/plan",
                "team/summary",
                "team/action",
                "team/versions",
                "team/periodic/force",
                "plain/scale");
        try (NomadCluster nomad = NomadCluster.builder().version(version).start()) {
            for (int count : List.of(2, 1, 0)) {
                ObjectNode job =
                        nomad.parse(NomadJob.app("default", "any", count).hcl());
                ids.forEach(id -> nomad.register(job.put("ID", id)));
            }
            // Nomad 1.9.7 counts the evaluations of plain/scale as plain's too, so plain's must be the last to end.
            await().atMost(Child.PATIENCE)
                    .until(() -> nomad.get("/v1/evaluations").findValuesAsText("Status").stream()
                            .noneMatch(List.of("pending", "blocked")::contains));
            nomad.cli("job", "eval", "-detach", "plain");
            // With nothing to place, a job dies in a write of its own, which makes no version.
            await().atMost(Child.PATIENCE)
                    .until(() -> nomad.get("/v1/jobs")
                            .valueStream()
                            .allMatch(stub -> stub.path("Status").asText().equals("dead")));
            try (Watcher watcher = Watcher.of(nomad.url(), Map.of())) {
                watcher.awaitCaughtUp();

                assertThat(watcher.news())
                        .filteredOn(news -> news.listed() && news.job() != null)
                        .extracting(
                                news -> news.id().job(),
                                news -> news.job().specVersion(),
                                news -> news.job().status())
                        .hasSameElementsAs(ids.stream()
                                .map(id -> tuple(id, 2L, JobStatus.DEAD))
                                .toList());
                assertThat(watcher.all(Update::reject)).isEmpty();
            }
        }
    }
}
