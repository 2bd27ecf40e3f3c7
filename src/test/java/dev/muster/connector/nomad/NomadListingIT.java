package dev.muster.connector.nomad;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.model.Reject;
import dev.muster.model.Update;
import dev.muster.testing.NomadCluster;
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
            ObjectNode parse = JsonNodeFactory.instance.objectNode().put("JobHCL", Jobs.service("default", "any", 0));
            ObjectNode job = (ObjectNode) nomad.put("/v1/jobs/parse", parse.toString());
            Stream.concat(ids.stream(), Stream.of("team/plan"))
                    .forEach(id -> nomad.put("/v1/jobs", "{\"Job\":" + job.put("ID", id) + "}"));

            try (Watcher watcher = Watcher.of(nomad.url(), Map.of())) {
                watcher.awaitCaughtUp();

                assertThat(watcher.news().stream()
                                .filter(news -> news.listed() && news.job() != null)
                                .map(news -> news.id().job()))
                        .containsOnlyOnceElementsOf(ids)
                        .doesNotContain("team/plan");
                assertThat(watcher.all(Update::reject))
                        .extracting(Reject::cause)
                        .first()
                        .asString()
                        .contains("looks like a route");
            }
        }
    }
}
