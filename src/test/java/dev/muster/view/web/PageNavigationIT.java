package dev.muster.view.web;

import static dev.muster.view.Given.END;
import static dev.muster.view.Given.device;
import static dev.muster.view.Given.ended;
import static dev.muster.view.Given.live;
import static dev.muster.view.Given.node;
import static dev.muster.view.Given.on;
import static dev.muster.view.Given.run;
import static dev.muster.view.Given.service;
import static dev.muster.view.Given.violation;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.muster.log.row.Absence;
import dev.muster.log.row.ClientStatus;
import dev.muster.state.cluster.TaskState;
import dev.muster.view.WrittenOutput;
import java.io.IOException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;
import org.openqa.selenium.interactions.Actions;

/** Finding one's way in the page by address, search, keyboard and touch. */
class PageNavigationIT extends InBrowser {
    /** Healthy services from web-10 to web-39, each on a node of its own from n10 to n39. */
    private WrittenOutput fleet() {
        WrittenOutput output = new WrittenOutput(folder).write(live());
        for (int i = 10; i < 40; i++) {
            output.write(
                    service("web-" + i, 1, 1, 0),
                    node("n" + i).build(),
                    on("web-" + i, "n" + i, 1).build());
        }
        return output;
    }

    private static String row(String job) {
        return "#grid [data-row='default/" + job + "']";
    }

    @Test
    void shouldKeepTheWarningInViewOnAPhone() throws IOException {
        fleet();
        usePhone();
        try (WebServer server = WebServerTest.serve(folder)) {
            open(server, "");
            scrollTo(row("web-29"));
            assertThat(scrolled()).isGreaterThan(700);
        }
        awaitText("#warnings", "cannot reach its server");
        awaitInView(".warning");
        awaitInView(row("web-29") + " .badge");
        assertThat(text(row("web-29") + " .badge")).endsWith("was ok");
        assertThat(browser.getTitle()).isEqualTo("NOT CURRENT · Overview · Muster");
    }

    @Test
    void shouldGiveNamesReasonsAndExitCodesToAFinger() throws IOException {
        fleet().write(
                        on("web-10", "n29", 0)
                                .status(ClientStatus.NOT_SCHEDULED)
                                .expected(false)
                                .reason(Absence.CONSTRAINT)
                                .unmet("${meta.rack} = r7")
                                .build(),
                        run("web-10", "task-1", "n10")
                                .state(TaskState.FAILED)
                                .exitCode(137)
                                .ended(END)
                                .build());
        usePhone();
        try (WebServer server = WebServerTest.serve(folder)) {
            open(server, "");
            String cell = row("web-10") + " [aria-label*='name-n29']";
            scrollTo(cell);
            assertThat(find("#grid .scroll").getDomProperty("scrollLeft")).isNotEqualTo("0");
            awaitInView(cell);
            awaitInView(row("web-10") + " a");

            tap(cell);
            awaitText("#explanation", "default/web-10 on name-n29", "constraint ${meta.rack} = r7");
            awaitInView("#explanation");

            tap("#explanation a");
            awaitText("#runs [data-label='Note']", "exit 137");
            browser.executeScript("scrollTo(0, document.body.scrollHeight)");
            awaitInView("#runs tbody tr");
            awaitInView("#runs [data-label='Note']");
            assertThat(browser.executeScript("return document.documentElement.scrollWidth"))
                    .isEqualTo(390L);
        }
    }

    @Test
    void shouldKeepTheFocusOnALinkThatMovesAndOnTheArrowsOfAPager() throws IOException {
        WrittenOutput output = fleet();
        try (WebServer server = WebServerTest.serve(folder)) {
            open(server, "");
            eventually(() -> browser.executeScript("arguments[0].focus()", find(row("web-15") + " a")));
            output.write(service("web-15", 1, 0, 0), violation("web-15", END).build());
            awaitText("#grid tbody tr", "default/web-15", "alerting");
            assertThat(focused()).isEqualTo(find(row("web-15") + " a"));

            find("[aria-label='Next jobs']").sendKeys(Keys.ENTER);
            awaitText("#grid .pager", "21–30 of 30");
            assertThat(focused().getAccessibleName()).isEqualTo("Next jobs");
        }
    }

    @Test
    void shouldReturnToThePlaceThatWasLeft() throws IOException {
        fleet();
        usePhone();
        try (WebServer server = WebServerTest.serve(folder)) {
            open(server, "");
            String cell = row("web-28") + " button";
            scrollTo(cell);
            tap(cell);
            awaitInView("#explanation");
            long top = scrolled();
            String left = find("#grid .scroll").getDomProperty("scrollLeft");
            assertThat(top).isGreaterThan(700);

            tap("#explanation a:nth-of-type(2)");
            awaitTitle("Node name-n28 · Muster");
            assertThat(scrolled()).isZero();

            browser.navigate().back();
            awaitTitle("Overview · Muster");
            assertThat(scrolled()).isEqualTo(top);
            assertThat(find("#grid .scroll").getDomProperty("scrollLeft"))
                    .isEqualTo(left)
                    .isNotEqualTo("0");
            assertThat(focused().getText()).isEqualTo("name-n28");
        }
    }

    @Test
    void shouldFindWhatThePageShowsAndBringItIntoView() throws IOException {
        fleet().write(
                        violation("web-31", END).build(),
                        on("web-32", "n32", 0).build(),
                        on("web-33", "n39", 0).status(ClientStatus.RUNNING).build(),
                        device("n10", "0").build(),
                        device("n38", "1").healthy(false).build());
        usePhone();
        try (WebServer server = WebServerTest.serve(folder)) {
            open(server, "");
            awaitText(".tiles", "2 devices", "1 unhealthy");
            awaitText("#devices tbody tr", "acme/gpu/A16[1]", "name-n38", "unhealthy");

            search("alerting");
            awaitInView("#violations li");
            assertThat(texts("#grid tbody a")).containsExactly("default/web-31");

            search("failed");
            awaitInView("[aria-label='default/web-32 on name-n32: failed']");
            assertThat(texts("#grid tbody a")).containsExactly("default/web-32");

            search("not serving");
            awaitInView("[aria-label='default/web-33 on name-n39: not serving']");
            assertThat(texts("#grid .node")).containsExactly("name-n39");

            search("gpu");
            awaitInView("#devices tbody tr");
            assertThat(texts("#devices tbody a")).containsExactly("name-n38", "name-n10");

            search("unhealthy");
            assertThat(texts("#devices tbody a")).containsExactly("name-n38");
            search("healthy");
            assertThat(texts("#devices tbody a")).containsExactly("name-n10");
            awaitTitle("(1) Search healthy · Muster");

            search("web");
            tap("[data-jump='timeline']");
            awaitInView("#timeline h2");

            search("(nothing");
            awaitText("main", "Nothing matches.");
        }
    }

    @Test
    void shouldOpenWhatAnAddressMeansOrSayWhyNot() throws IOException {
        new WrittenOutput(folder).write(ended(), service("web", 1, 1, 0), service("db-2", 1, 1, 0));
        new WrittenOutput(folder, "west", 2).write(ended(), service("web", 3, 3, 0), service("mail", 1, 1, 0));
        try (WebServer server = WebServerTest.serve(folder)) {
            open(server, "cluster=east&namespace=default&job=web");
            awaitTitle("Not found: east · Muster");
            awaitText("main", "Unknown cluster east", "Known clusters", "west");
            assertThat(texts("[aria-current], #groups")).isEmpty();

            open(server, "cluster=west&job=web");
            awaitTitle("default/web · west · Muster");
            open(server, "job=mail");
            awaitTitle("default/mail · west · Muster");

            open(server, "job=db");
            awaitText("h1", "Unknown job db");

            open(server, "job=web");
            awaitText("h1", "Which job? web");
            click("#choices a");
            awaitTitle("default/web · default · Muster");
        }
    }

    @Test
    void shouldSkipToTheContentWithoutLeavingTheView() throws IOException {
        fleet();
        try (WebServer server = WebServerTest.serve(folder)) {
            open(server, "namespace=default&job=web-10");
            awaitTitle("default/web-10 · Muster");

            press(Keys.TAB);
            assertThat(focused().getText()).isEqualTo("Skip to the content");
            awaitInView(".skip");
            press(Keys.ENTER);
            press(Keys.TAB);

            assertThat(focused().getText()).endsWith("All jobs and nodes");
            assertThat(browser.getCurrentUrl()).endsWith("job=web-10");
        }
    }

    @Test
    void shouldLeaveTheReadersRowWhereItIsAsOtherJobsBreak() throws IOException {
        WrittenOutput output = fleet();
        useLaptop();
        try (WebServer server = WebServerTest.serve(folder)) {
            open(server, "");
            scrollTo(row("web-22"));
            long untouched = top(row("web-22"));
            output.write(service("web-39", 1, 0, 0), violation("web-39", END).build());
            awaitText("#grid tbody tr", "web-39", "alerting");
            assertThat(top(row("web-22"))).isCloseTo(untouched, within(1L));

            // Enough break to push this row off the grid's first page.
            new Actions(browser).moveToElement(find(row("web-25") + " button")).perform();
            long pointedAt = top(row("web-25"));
            IntStream.range(30, 39)
                    .forEach(i -> output.write(
                            service("web-" + i, 1, 0, 0),
                            violation("web-" + i, END).build()));
            awaitText(".tiles", "10 alerting");
            assertThat(top(row("web-25"))).isCloseTo(pointedAt, within(1L));
            awaitInView("#grid .node");
        }
    }

    @Test
    void shouldNotScrollNewTroubleAwayOnAPageThatNobodyIsAt() throws IOException {
        WrittenOutput output = fleet();
        try (WebServer server = WebServerTest.serve(folder)) {
            open(server, "");
            awaitText("#violations", "No open violations");
            output.write(
                    violation("web-39", END).build(), violation("web-38", END).build());
            awaitText("#violations", "web-38", "web-39");
            assertThat(scrolled()).isZero();
        }
    }

    @Test
    void shouldNotCoverTheFocusWithACellsExplanation() throws IOException {
        fleet();
        usePhone();
        try (WebServer server = WebServerTest.serve(folder)) {
            open(server, "");
            String cell = row("web-12") + " button";
            eventually(() -> browser.executeScript(
                    "arguments[0].focus(); arguments[0].scrollIntoView({block: 'end'})", find(cell)));
            press(Keys.ENTER);
            awaitInView("#explanation");
            for (int i = 0; i < 8; i++) {
                awaitInView("#grid :focus");
                press(Keys.TAB);
            }
            press(Keys.ESCAPE);
            assertThat(texts("#explanation")).isEmpty();
        }
    }

    @Test
    void shouldListWhatAClickedCountCounts() throws IOException {
        new WrittenOutput(folder).write(live(), service("web", 1, 1, 0), service("bookings", 2, 1, 1));
        try (WebServer server = WebServerTest.serve(folder)) {
            open(server, "");
            click(".tiles [href$='ok']");
            awaitText("#found", "1 job");
            assertThat(texts("#grid tbody a")).containsExactly("default/web");
        }
    }
}
