package dev.muster.view.web;

import static dev.muster.view.Given.END;
import static dev.muster.view.Given.NASTY;
import static dev.muster.view.Given.NASTY_SHOWN;
import static dev.muster.view.Given.device;
import static dev.muster.view.Given.ended;
import static dev.muster.view.Given.group;
import static dev.muster.view.Given.job;
import static dev.muster.view.Given.live;
import static dev.muster.view.Given.nastyRows;
import static dev.muster.view.Given.node;
import static dev.muster.view.Given.on;
import static dev.muster.view.Given.run;
import static dev.muster.view.Given.service;
import static dev.muster.view.Given.source;
import static dev.muster.view.Given.violation;
import static dev.muster.view.Given.window;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.log.row.Absence;
import dev.muster.log.row.ClientStatus;
import dev.muster.log.row.SourceState;
import dev.muster.log.row.ViolationRow;
import dev.muster.state.cluster.JobType;
import dev.muster.state.cluster.TaskState;
import dev.muster.testing.MusterProcess;
import dev.muster.view.Given;
import dev.muster.view.SlaDays;
import dev.muster.view.WrittenOutput;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;

/** The page follows its output, and shows it as text. */
class PageIT extends InBrowser {
    @Test
    void shouldShowAnAlertOfARunningJobWithoutAReload() throws Exception {
        Path config = Files.writeString(folder.resolve("muster.yaml"), "rules: {node-down: {for: 0s, clearAfter: 0s}}");
        Path out = Files.createDirectory(folder.resolve("out"));
        try (WebServer server = WebServerTest.serve(out)) {
            browser.get(server.url().toString());
            awaitText("#violations", "unknown");
            browser.executeScript("window.neverReloaded = true");

            Path input = Files.writeString(folder.resolve("input.jsonl"), """
                    {"kind": "node", "time": "2026-03-02T10:00:00Z", "node": "n1", "name": "rack-1"}
                    {"kind": "node", "time": "2026-03-02T10:01:00Z", "node": "n1", "name": "rack-1", "status": "down"}
                    """);
            try (MusterProcess muster = MusterProcess.start(
                    "run", "--input", input.toString(), "--output", out.toString(), "--config", config.toString())) {
                assertThat(muster.awaitExit()).as("%s", muster).isZero();
            }

            awaitText("#violations", "node-down", "rack-1");
            awaitText("#warnings", "Replay, ended at 2026-03-02 10:01:00 UTC");
            assertThat(browser.executeScript("return window.neverReloaded")).isEqualTo(true);
        }
    }

    @Test
    void shouldFollowAnEpisodeAndWarnWhenTheDataOrTheServerIsGone() throws IOException {
        WrittenOutput output = new WrittenOutput(folder).write(live(), service("web", 2, 2, 1));
        try (WebServer server = WebServerTest.serve(folder)) {
            browser.get(server.url().toString());
            awaitText("#violations", "No open violations");
            assertThat(text("#warnings")).isEmpty();

            output.write(violation("web", END).build());
            awaitText("#violations", "web is short of instances.");
            assertThat(browser.getTitle()).isEqualTo("(1) Overview · Muster");

            output.write(violation("web", END)
                    .state(ViolationRow.State.RESOLVED)
                    .until(END.plusSeconds(90))
                    .build());
            awaitText("#timeline", "resolved", "1m30s");

            output.write(source(SourceState.LIVE, Instant.now().minusSeconds(3600)));
            awaitText("#warnings", "Not current", "Muster has stopped");
            assertThat(text("body")).doesNotContain("No open violations", "Live");

            output.write(live());
            awaitText("#violations", "No open violations");
        }
        awaitText("#warnings", "cannot reach its server");
        assertThat(text("body")).doesNotContain("No open violations", "Live");
    }

    @Test
    void shouldSearchAndOpenJobsAndNodes() throws IOException {
        new WrittenOutput(folder)
                .write(
                        ended(),
                        service("web", 1, 1, 0),
                        on("web", "n1", 1).build(),
                        job("logs", JobType.SYSTEM, group(0, 0, 0, null)).build(),
                        on("logs", "n2", 0)
                                .status(ClientStatus.NOT_SCHEDULED)
                                .expected(false)
                                .reason(Absence.OTHER_POOL)
                                .build(),
                        run("web", "task-1", "n1").build(),
                        device("n1", "0").build());
        try (WebServer server = WebServerTest.serve(folder)) {
            browser.get(server.url().toString());
            awaitText("#grid", "default/logs", "other-pool", "default/web");

            browser.findElement(By.id("search")).sendKeys("web");
            eventually(() -> assertThat(text("#grid")).contains("default/web").doesNotContain("default/logs"));

            click("#grid .job a");
            awaitText("#runs", "task-1");
            click("#placements a");
            awaitText("#devices", "acme/gpu/A16[0]", "41.25 C");
        }
    }

    @Test
    void shouldShowAndFindAWindowAndNotCallItsDayNeverDown() throws IOException {
        new WrittenOutput(folder)
                .write(
                        ended(),
                        service("web", 1, 0, 0),
                        window("CHG-1", "web", -60, 600).reason("new disks").build(),
                        window("CHG-2", "api", 60, 600).build(),
                        SlaDays.day("web", "2026-03-01", 600)
                                .downSeconds(BigDecimal.ZERO)
                                .maintenanceSeconds(BigDecimal.valueOf(600))
                                .build());
        try (WebServer server = WebServerTest.serve(folder)) {
            open(server, "");
            awaitText("#windows", "active", "default/web (main)", "10:40:00", "new disks", "planned", "CHG-2");
            search("disks");
            assertThat(texts("#windows tbody tr")).singleElement().asString().contains("CHG-1");

            open(server, "job=web");
            awaitText("#sla", "leaves out 10m down in maintenance windows");
            assertThat(text("#windows")).contains("CHG-1").doesNotContain("CHG-2");
            assertThat(find("#sla .day.excused").getAccessibleName())
                    .startsWith("2026-03-01: down only in maintenance windows");
        }
    }

    @Test
    void shouldShowAServicesDaysAndItsErrorBudget() throws IOException {
        WrittenOutput output = new WrittenOutput(folder)
                .write(
                        Given.source(SourceState.ENDED, Instant.parse("2026-03-31T00:00:00Z")),
                        Given.service("web", 2, 2, 1),
                        SlaDays.day("web", "2026-03-27", 0).build(),
                        SlaDays.day("web", "2026-03-29", 129.6).build());
        try (WebServer server = WebServerTest.serve(folder)) {
            browser.get(server.url() + "#namespace=default&job=web");
            awaitText("#sla", "25% of the error budget left", "99.925% uptime in the 2d measured", "2026-03-29");
            assertThat(browser.findElements(By.cssSelector("#sla .day.unmeasured")))
                    .hasSize(28);
            assertThat(browser.findElement(By.cssSelector("#sla .day.missed")).getAccessibleName())
                    .isEqualTo("2026-03-29: below the objective, 99.850% of 1d");

            output.write(SlaDays.day("web", "2026-03-30", 388.8).build());
            awaitText("#sla", "error budget exceeded: down 8m39s, 4m19s allowed");
        }
    }

    @Test
    void shouldKeepEveryNameAsText() throws IOException {
        new WrittenOutput(folder).write(ended()).write(nastyRows());
        try (WebServer server = WebServerTest.serve(folder)) {
            browser.get(server.url().toString());
            awaitText("#violations", NASTY_SHOWN);
            awaitText("#grid tbody .job", NASTY_SHOWN);
            assertThat(browser.findElements(By.cssSelector("body script"))).isEmpty();

            click("#grid tbody .job a");
            awaitText("#groups", NASTY_SHOWN);
            click("#placements a");
            awaitText("#devices", NASTY_SHOWN);
            assertThat(browser.findElements(By.cssSelector("body script"))).isEmpty();
        }
    }

    @Test
    void shouldShowTheSchedulersReasonAsText() throws IOException {
        new WrittenOutput(folder)
                .write(
                        ended(),
                        service("web", 1, 0, 0),
                        on("web", "n1", 0)
                                .message(NASTY)
                                .nextTry(END.plusSeconds(60))
                                .build(),
                        run("web", "task-1", "n1").message("no such image").build());
        try (WebServer server = WebServerTest.serve(folder)) {
            browser.get(server.url() + "#namespace=default&job=web");

            awaitText("#placements", NASTY_SHOWN, "next try at 2026-03-02 10:31:00 UTC");
            awaitText("#runs", "no such image");
            assertThat(browser.findElements(By.cssSelector("body script"))).isEmpty();
        }
    }

    @Test
    void shouldPutEveryStateInThePastOnceTheServerIsGone() throws IOException {
        new WrittenOutput(folder)
                .write(
                        live(),
                        service("web", 1, 1, 0),
                        node("n1").build(),
                        on("web", "n1", 1).build(),
                        run("web", "t1", "n1").build(),
                        device("n1", "0").namespace("default").job("web").build());
        try (WebServer server = WebServerTest.serve(folder)) {
            open(server, "job=web");
            awaitText("h1", "default/web", "ok");
        }
        awaitText("h1", "was ok");
        assertThat(texts("main .badge.good"))
                .hasSize(4)
                .allSatisfy(state -> assertThat(state).contains("was "));
    }

    @Test
    void shouldKeepNamesWholeAndCellsLowBesideALongMessage() throws IOException {
        String job = "default/quarterly_settlement_export";
        String message = "failed to launch the command with the executor, ".repeat(5);
        new WrittenOutput(folder)
                .write(
                        ended(),
                        service("quarterly_settlement_export", 1, 0, 0),
                        on("quarterly_settlement_export", "n1", 0)
                                .message(message)
                                .build(),
                        run("quarterly_settlement_export", "t1", "n1")
                                .state(TaskState.FAILED)
                                .message(message)
                                .build());
        useLaptop();
        try (WebServer server = WebServerTest.serve(folder)) {
            open(server, "");
            awaitText("#grid", job);
            int line = find("#grid .job a").getSize().getHeight();
            assertThat(find(".cell button").getSize().getHeight()).isLessThan(3 * line);

            click("#grid .node a");
            awaitText("#runs", job);
            assertThat(browser.findElements(By.cssSelector("td a")))
                    .hasSize(2)
                    .allSatisfy(name -> assertThat(name.getSize().getHeight()).isLessThan(2 * line));
        }
    }

    @Test
    void shouldNotKeepAnOldViewWhenItCannotDrawTheNewOne() throws IOException {
        new WrittenOutput(folder).write(live(), service("web", 1, 1, 0));
        try (WebServer server = WebServerTest.serve(folder)) {
            open(server, "");
            awaitText("#grid", "default/web", "ok");

            browser.executeScript("""
                    const ask = fetch;
                    window.fetch = async (...request) => Response.json({ ...await (await ask(...request)).json(), data: {} });
                    """);

            awaitText("#warnings", "Not current", "Reload it");
            assertThat(text("main") + text("#age")).isEmpty();
            assertThat(browser.getTitle()).startsWith("NOT CURRENT");
        }
    }
}
