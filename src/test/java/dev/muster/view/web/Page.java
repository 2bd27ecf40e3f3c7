package dev.muster.view.web;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.log.Json;
import dev.muster.log.read.RecentRuns;
import dev.muster.log.read.SlaTable;
import dev.muster.log.read.Snapshot;
import dev.muster.testing.Output;
import java.time.Instant;
import java.util.Map;

/** What the page is sent, without a server. */
public final class Page {
    private Page() {}

    /** The data of a job's view. */
    public static JsonNode ofJob(Snapshot snapshot, RecentRuns runs, SlaTable sla, String job, Instant now) {
        PageData page = PageData.of(snapshot, runs, sla, new Query(Map.of("job", job)), now);
        return Output.json(Json.write(page)).get("data");
    }
}
