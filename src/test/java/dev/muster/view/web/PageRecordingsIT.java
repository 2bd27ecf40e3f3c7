package dev.muster.view.web;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** What the page says of real schedulers' recordings. */
class PageRecordingsIT extends InBrowser {
    @Test
    void shouldShowAndFindTheRunOfAChildThatWasCollected() throws Exception {
        String child = "default/render/dispatch-1798199516-4ea978b3";
        try (WebServer server = serveReplay("nomad/recordings/batch-children")) {
            open(server, "namespace=default&job=render");
            awaitText("dl", "2 succeeded, 1 failed");
            assertThat(texts("#childRuns tbody tr"))
                    .hasSize(3)
                    .first()
                    .asString()
                    .contains(child, "client-3", "failed", "exit 1");

            search("4ea978b3");
            awaitText("#runs", child, "client-3", "exit 1");

            click("#runs tbody a");
            awaitTitle(child + " · Muster");
            awaitText("main", "The job was removed", "exit 1");
            click("dd a");
            awaitText("#childRuns", child);
        }
    }

    @Test
    void shouldSayWhatKeepsASystemJobOffEachNodeAndCountOnlyWhereItServes() throws Exception {
        try (WebServer server = serveReplay("nomad/recordings/system-placement")) {
            open(server, "");
            awaitText("#grid", "default/eu-only");
            assertThat(texts("[data-row='default/eu-only'] .cell"))
                    .hasSize(5)
                    .filteredOn(cell -> cell.contains("other-datacenter dc1, wants eu-*"))
                    .hasSize(3);
            assertThat(text("[data-row='default/constrained']"))
                    .contains(
                            "constraint ${node.unique.name} != client-2", "degraded", "1/3", "not serving on 2 nodes");
            assertThat(texts("[data-row='default/constrained'] .cell"))
                    .filteredOn(cell -> cell.contains("not serving"))
                    .hasSize(2);

            click("[data-row='default/eu-only'] a");
            awaitText("#placements", "client-1", "client-2", "client-5", "other-datacenter dc1, wants eu-*");
            open(server, "node=client-1");
            awaitText("#placements", "default/eu-only", "other-datacenter dc1, wants eu-*");
        }
    }

    @Test
    void shouldCountTheJobsOfAJobSet() throws Exception {
        try (WebServer server = serveReplay("schedulers/armada")) {
            open(server, "");
            awaitText(".tiles", "8 jobs", "4 failed", "3 succeeded", "1 cancelled");
            assertThat(texts("#grid tbody tr")).hasSize(8);
        }
    }
}
