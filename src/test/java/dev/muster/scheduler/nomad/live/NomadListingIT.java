package dev.muster.scheduler.nomad.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.input.update.Update;
import dev.muster.output.row.Reject;
import dev.muster.state.JobStatus;
import dev.muster.testing.Child;
import dev.muster.testing.NomadCluster;
import dev.muster.testing.NomadJob;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class NomadListingIT {
    @Test
    void shouldListMoreJobsThanFitOnAPageAndSurviveOneThatCannotBeRead() {
        List<String> ids = IntStream.range(0, 510)
                .mapToObj(number -> "team/job-" + number + "?#%+ü")
                .toList();
        try (NomadCluster nomad = NomadCluster.builder().start()) {
            ObjectNode job = nomad.parse(NomadJob.app("default", "any", 0).hcl());
            Stream.concat(ids.stream(), Stream.of("..")).forEach(id -> nomad.register(job.put("ID", id)));

            try (Watcher watcher = Watcher.of(nomad.url(), Map.of())) {
                watcher.awaitCaughtUp();

                assertThat(watcher.news().stream()
                                .filter(news -> news.listed() && news.job() != null)
                                .map(news -> news.id().job()))
                        .containsOnlyOnceElementsOf(ids)
                        .doesNotContain("..");
                assertThat(watcher.all(Update::reject))
                        .extracting(Reject::cause)
                        .first()
                        .asString()
                        .contains("no valid path");
            }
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
        try (NomadCluster nomad = NomadCluster.builder().start()) {
            for (int count : List.of(2, 1, 0)) {
                ObjectNode job =
                        nomad.parse(NomadJob.app("default", "any", count).hcl());
                ids.forEach(id -> nomad.register(job.put("ID", id)));
            }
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
