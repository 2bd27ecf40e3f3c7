package dev.muster.cli;

import static dev.muster.view.Given.END;
import static dev.muster.view.Given.batch;
import static dev.muster.view.Given.device;
import static dev.muster.view.Given.ended;
import static dev.muster.view.Given.group;
import static dev.muster.view.Given.job;
import static dev.muster.view.Given.node;
import static dev.muster.view.Given.on;
import static dev.muster.view.Given.run;
import static dev.muster.view.Given.service;
import static dev.muster.view.Given.violation;
import static dev.muster.view.Given.window;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.job.Rig;
import dev.muster.log.row.ClientStatus;
import dev.muster.log.row.CoverageRow;
import dev.muster.log.row.GroupStats;
import dev.muster.log.row.GroupStatsBuilder;
import dev.muster.log.row.JobStatsRowBuilder;
import dev.muster.log.row.ParentRow;
import dev.muster.log.row.RuleStateRow;
import dev.muster.log.row.RunRow;
import dev.muster.log.row.SourceState;
import dev.muster.log.row.SourcesRowBuilder;
import dev.muster.log.sink.folder.FolderOutput;
import dev.muster.state.cluster.JobType;
import dev.muster.state.cluster.NodeStatus;
import dev.muster.state.cluster.Outcome;
import dev.muster.state.cluster.TaskState;
import dev.muster.state.cluster.UpdateStatus;
import dev.muster.state.violation.Rule;
import dev.muster.testing.Output;
import dev.muster.view.Given;
import dev.muster.view.WrittenOutput;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code status} works out from several streams, and shares with the page. */
class StatusAnswersTest {
    @TempDir
    Path folder;

    private WrittenOutput output;

    @BeforeEach
    void writeOutput() {
        output = new WrittenOutput(folder).write(ended());
    }

    private String status(String... args) {
        return Called.call(new StatusCommand(), folder, args).out().replaceAll(" +", " ");
    }

    @Test
    void shouldShowTheRunsOfRemovedChildrenWithTheFailedFirst() {
        output.write(
                batch("cron").build(),
                new ParentRow("default", "cron", 0, 0, 1, 1, 0, END, END.minusSeconds(60), null, null),
                node("n1").build(),
                run("cron/1", "t1", "n1")
                        .parent("cron")
                        .state(TaskState.FAILED)
                        .exitCode(3)
                        .ended(END.minusSeconds(60))
                        .build(),
                run("cron/2", "t2", "n1")
                        .parent("cron")
                        .state(TaskState.SUCCEEDED)
                        .ended(END)
                        .build(),
                run("cron/3", "t3", "n1").namespace("other").parent("cron").build());

        assertThat(status("cron"))
                .containsSubsequence("default/cron/1 t1 name-n1 failed 1m before exit 3", "default/cron/2")
                .doesNotContain("cron/3");
        for (String name : List.of("cron/1", "default/cron/1")) {
            assertThat(status(name)).contains("Job default/cron/1", "The job was removed", "exit 3");
        }
    }

    @Test
    void shouldNameTheParentOfARunThatEndsBeforeItsJobIsReportedOrAfterItIsRemoved() throws Exception {
        Output replayed = Rig.replayWhole("""
                {"kind":"job","time":"2026-03-02T10:00:00Z","job":"c1","type":"batch","parent":"cron"}
                {"kind":"task","time":"2026-03-02T10:00:01Z","job":"c1","task":"t1","state":"running","node":"n1"}
                {"kind":"job","time":"2026-03-02T10:00:02Z","job":"c1","deleted":true}
                {"kind":"task","time":"2026-03-02T10:00:03Z","job":"c1","task":"t1","state":"failed","node":"n1"}
                {"kind":"task","time":"2026-03-02T10:00:04Z","job":"c2","task":"t2","state":"failed","node":"n1"}
                {"kind":"job","time":"2026-03-02T10:00:05Z","job":"c2","type":"batch","parent":"cron"}
                """.lines().toList(), "");

        assertThat(replayed.rows(RunRow.class)).extracting(RunRow::parent).containsExactly("cron", "cron");
    }

    @Test
    void shouldListTheJobsOfAJobSet() {
        output.write(
                batch("a").parent("set").build(),
                new ParentRow("default", "set", 0, 1, 0, 0, 0, null, null, null, null));

        assertThat(status()).contains("Jobs: 1 ok", "default/a");
    }

    @Test
    void shouldNameTheDatacenterThatKeepsASystemJobOffANode() {
        output.write(
                job("logs", JobType.SYSTEM, group(0, 0, 0, null)).build(),
                new CoverageRow("default", "logs", 0, Map.of(), 0, true, List.of("eu-*", "ap"), null, null),
                node("n1").datacenter("us-1").build());

        assertThat(status("logs")).contains("name-n1 not scheduled no other-datacenter us-1, wants eu-* or ap");
        assertThat(status("--node", "n1")).contains("default/logs not scheduled no other-datacenter us-1");
    }

    @Test
    void shouldGiveOneAnswerOnTheFirstReleasesOutputForASystemJobThatDoesNotServe() {
        output.write(
                job("logs", JobType.SYSTEM, group(0, 1, 0, null)).build(),
                new CoverageRow("default", "logs", 2, Map.of("running", 2), null, null, null, null, null),
                on("logs", "n1", 1).build(),
                on("logs", "n2", 0).status(ClientStatus.RUNNING).build());

        assertThat(status()).contains("degraded 1/2 not serving on 1 node");
        assertThat(status("logs")).contains("n2 running, not serving");
    }

    @Test
    void shouldCountDevicesAndNotCallOneHealthyWhoseNodeIsDown() {
        output.write(
                node("n1").build(),
                node("n2").status(NodeStatus.DOWN).build(),
                device("n1", "0").build(),
                device("n1", "1").healthy(false).build(),
                device("n2", "2").build());

        assertThat(status())
                .contains(
                        "Devices: 1 unhealthy, 1 unknown, 1 healthy",
                        "A16[1] name-n1 unhealthy",
                        "A16[2] name-n2 unknown")
                .doesNotContain("A16[0]");
    }

    @Test
    void shouldCallAnOpenPipeAReplayAndCountAgesToItsClock() {
        output.write(
                END,
                List.of(
                        SourcesRowBuilder.builder()
                                .state(SourceState.CATCHING_UP)
                                .replay(true)
                                .build(),
                        batch("train").build(),
                        run("train", "t1", "n1").build()));

        assertThat(status("train"))
                .contains("Replay of a file or pipe, still being read, at 2026-03-02 10:30:00 UTC", "10m before");
    }

    @Test
    void shouldGiveEachReasonWhyAGroupIsNotPlaced() {
        output.write(job("shop", JobType.SERVICE, group(1, 0, 0, 0))
                .groups(Map.of(
                        "api", unplaced("no memory"), "cache", unplaced("no driver"), "web", unplaced("no memory")))
                .build());

        assertThat(status()).contains("api and web: no memory; cache: no driver");
    }

    private static GroupStats unplaced(String reason) {
        return GroupStatsBuilder.builder(group(1, 0, 0, 0)).message(reason).build();
    }

    @Test
    void shouldSayHowADeploymentWentInPlainWords() {
        output.write(
                deployed("new", UpdateStatus.ROLLED_FORWARD).build(),
                deployed("back", UpdateStatus.ROLLED_BACK)
                        .updateFailed(END)
                        .updateMessage("Out of time")
                        .build(),
                deployed("scaled", UpdateStatus.ROLLED_FORWARD)
                        .updateFailed(END)
                        .build());

        assertThat(status("new")).contains("Deployment = succeeded").doesNotContain("rolled");
        assertThat(status())
                .contains(
                        "default/back service update-failed 1/1 deployment rolled back: Out of time",
                        "default/scaled service update-failed 1/1 an earlier deployment failed");
    }

    @Test
    void shouldNotCallADeploymentPausedWhoseCanariesAwaitPromotion() {
        output.write(deployed("site", UpdateStatus.ROLL_FORWARD_PAUSED)
                .awaitingPromotion(true)
                .build());

        for (String view : List.of(status(), status("site"))) {
            assertThat(view).contains("awaits the promotion of its canaries").doesNotContain("paused");
        }
    }

    private static JobStatsRowBuilder deployed(String name, UpdateStatus status) {
        return JobStatsRowBuilder.builder(service(name, 1, 1, 0)).updateStatus(status);
    }

    @Test
    void shouldShowAViolationOnAJobSetWithTheJobsThatFailedAndTheReverse() {
        output.write(
                batch("bad").parent("set").outcome(Outcome.FAILED).build(),
                batch("good").parent("set").outcome(Outcome.SUCCEEDED).build(),
                batch("stuck").parent("set").build(),
                run("gone", "t1", "n1").parent("set").state(TaskState.FAILED).build(),
                new ParentRow("default", "set", 1, 0, 1, 2, 0, END, END, null, null),
                violation("set", END).rule(Rule.BATCH_FAILED).group(null).build(),
                violation("stuck", END).rule(Rule.PENDING).group(null).build());

        assertThat(status("bad")).contains("batch-failed default/set").doesNotContain("default/stuck");
        assertThat(status("gone")).contains("batch-failed default/set");
        assertThat(status("good")).contains("No violation was open");
        assertThat(status("set")).contains("batch-failed default/set", "pending default/stuck");
    }

    @Test
    void shouldShowTheTasksOfANodeThatOnlyItsRunsStillName() {
        output.write(
                run("web", "t1", "n1").state(TaskState.LOST).ended(END).build(),
                run("web", "t2", "n10").build(),
                on("web", "n10", 1).build());

        assertThat(status("--node", "n1"))
                .contains("Node n1\n", "t1 default/web main lost")
                .doesNotContain("t2");
        assertThat(status("--node", "n")).contains("Node n10\n", "t2 default/web main running");
    }

    @Test
    void shouldNotSpeakOfNowAtAPastTimeThatIsUnknown(@TempDir Path other) {
        new WrittenOutput(other)
                .write(END, List.of(Given.source(SourceState.STALE, END), service("web", 1, 1, 0)))
                .write(Given.live());

        assertThat(Called.call(
                                new StatusCommand(),
                                other,
                                "--at",
                                END.plusSeconds(60).toString())
                        .out())
                .contains("Whether violations were open then is unknown.", "This is what Muster knew then")
                .doesNotContain(" now", "not current");
    }

    @Test
    void shouldCallAStartingRunByItsNameAndMakeNoneUp(@TempDir Path empty) throws Exception {
        assertThat(Called.call(new StatusCommand(), empty).out()).startsWith("Unknown: ");

        FolderOutput.prepare(empty, "prod", false);

        assertThat(Called.call(new StatusCommand(), empty).out()).startsWith("Cluster prod. Unknown: ");
    }

    @Test
    void shouldShowAnOpenViolationAsItIsNowAndOnItsPresentNode() {
        output.write(Given.movedViolation());

        for (String view : List.of(status(), status("web"), status("--node", "n2"))) {
            assertThat(view).contains("2 failed on name-n2").doesNotContain("1 failed on name-n1");
        }
        assertThat(status("--node", "n1")).contains("No violation was open");
        assertThat(Output.json(status("web", "--json"))
                        .at("/violations/0/unavailable")
                        .asInt())
                .isEqualTo(2);
    }

    @Test
    void shouldListEachWindowOnceAndThoseThatHaveEndedOnlyWithTheirJob() {
        output.write(
                service("web", 1, 0, 0),
                window("disks", "api", -60, 600).reason("new disks").build(),
                window("disks", "web", -60, 600).reason("new disks").build(),
                window("next", "api", 3600, 7200)
                        .silence(true)
                        .causes(List.of("failure"))
                        .build(),
                window("last", "web", -600, 0).build());

        assertThat(status())
                .contains(
                        "disks active 2026-03-02 10:29:00 UTC 2026-03-02 10:40:00 UTC default/api (main) and default/web (main) new disks",
                        "silence next planned",
                        "default/api (main), only for the cause failure",
                        "default/web service over-budget")
                .doesNotContain("last ended");
        assertThat(status("web"))
                .containsSubsequence("disks active", "last ended")
                .doesNotContain("next");
    }

    @Test
    void shouldShowTheSummaryAndTheWindowsOfAPastTime(@TempDir Path other) {
        new WrittenOutput(other)
                .write(END, List.of(Given.movedViolation()))
                .write(
                        END,
                        List.of(
                                Given.source(SourceState.LIVE, END),
                                window("disks", "web", 0, 600).build()))
                .write(
                        Given.live(),
                        Given.ruleState("web", RuleStateRow.State.WAITING).build());

        assertThat(Called.call(
                                new StatusCommand(),
                                other,
                                "--at",
                                END.plusSeconds(5).toString())
                        .out()
                        .replaceAll(" +", " "))
                .contains("As it was at", "2 failed on name-n2", "disks active");
    }

    @Test
    void shouldListAViolationAlsoOnTheNodesBeyondThoseThatItNames() {
        output.write(Given.wideViolation());

        assertThat(status("--node", "n24")).contains("web is short of instances");
        assertThat(status("--node", "well")).contains("No violation was open");
    }

    @Test
    void shouldShowTheViolationOfARemovedJobThatHasNoRuns() {
        output.write(Given.violation("cron", END)
                .rule(Rule.REQUIRED)
                .summary("cron must run.")
                .build());

        assertThat(status("cron")).contains("The job was removed", "cron must run.");
    }
}
