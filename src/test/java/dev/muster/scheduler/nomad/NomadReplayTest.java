package dev.muster.scheduler.nomad;

import static dev.muster.scheduler.nomad.Events.allocation;
import static dev.muster.scheduler.nomad.Events.deployment;
import static dev.muster.scheduler.nomad.Events.frame;
import static dev.muster.scheduler.nomad.Events.job;
import static dev.muster.scheduler.nomad.Events.sidecar;
import static dev.muster.scheduler.nomad.Events.task;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.job.Rig;
import dev.muster.log.row.JobStatsRow;
import dev.muster.log.row.RunRow;
import dev.muster.state.cluster.TaskState;
import dev.muster.testing.Output;
import dev.muster.testing.Replay;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs the whole job on streams that no recording has. */
class NomadReplayTest {
    private static List<Integer> availableOverTime(String... lines) throws Exception {
        return Rig.replayWhole(List.of(lines), "").records("job-stats").stream()
                .map(row -> row.at("/groups/app/available").asInt())
                .toList();
    }

    @Test
    void shouldNotCountALiveSidecarAsServing() throws Exception {
        ObjectNode whole = allocation(12, "a");
        sidecar(whole, "running", "Started");
        ObjectNode mainDown = allocation(13, "a");
        sidecar(mainDown, "running", "Started");
        task(mainDown, "main", "pending", "Started", "Terminated", "Restarting");
        ObjectNode sidecarDown = allocation(14, "a");
        sidecar(sidecarDown, "pending", "Started", "Terminated", "Restarting");

        assertThat(availableOverTime(frame(12, job(10, 0, 1), whole), frame(13, mainDown), frame(14, sidecarDown)))
                .containsExactly(1, 0, 1);
    }

    @Test
    void shouldNotCountAnAllocationBeforeItsFirstHealthResult() throws Exception {
        ObjectNode healthy = allocation(13, "a").put("DeploymentID", "d");
        healthy.putObject("DeploymentStatus").put("Healthy", true);

        assertThat(availableOverTime(
                        frame(12, job(10, 0, 1), allocation(12, "a").put("DeploymentID", "d"), deployment("d", 11, 0)),
                        frame(13, healthy)))
                .as("the first frame before and after it is judged, and the second")
                .containsExactly(0, 0, 1);
    }

    @ParameterizedTest
    @CsvSource({"dead, pending, false", "pending, dead, true"})
    void shouldLetTheLaterOfTwoFramesWithOneIndexWin(String first, String second, boolean terminal) throws Exception {
        Output output = Rig.replayWhole(
                Stream.of(first, second)
                        .map(status ->
                                frame(20, job(20, 0, 1).put("Type", "batch").put("Status", status)))
                        .toList(),
                "");

        assertThat(output.rows(JobStatsRow.class))
                .extracting(JobStatsRow::terminal)
                .containsExactly(terminal);
    }

    @Test
    void shouldKeepTheTasksOfANewRegistrationThatComeAtTheInstantOfTheOldOnesEnd() throws Exception {
        Output output = Rig.replayWhole(
                List.of(
                        frame(12, job(10, 0, 1), allocation(12, "old")),
                        frame(
                                30,
                                job(30, 0, 1).put("CreateIndex", 30),
                                allocation(30, "new").put("CreateIndex", 30))),
                "");

        assertThat(output.rows(RunRow.class))
                .extracting(RunRow::task, RunRow::state)
                .containsExactlyInAnyOrder(tuple("old", TaskState.KILLED), tuple("new", TaskState.RUNNING));
    }

    @ParameterizedTest
    @CsvSource({
        "node-drain, maintenance",
        "scale, request",
        "stop-purge-gc, request",
        "rolling-canary, failure update",
        "disconnect, node-failure",
        "alloc-stop-restart-preempt, preemption request restart"
    })
    void shouldGiveTheReasonsOfWhatTheOperatorDid(String recording, String reasons) throws Exception {
        Output output = Rig.replayWhole(Replay.resource("nomad/recordings/" + recording + ".ndjson.gz"), "");

        assertThat(output.records("runs").stream()
                        .map(run -> run.path("reason").asText())
                        .filter(reason -> !reason.isEmpty()))
                .containsOnly(reasons.split(" ", -1));
        assertThat(output.rows(RunRow.class))
                .filteredOn(run -> run.state() == TaskState.KILLED)
                .extracting(RunRow::reason)
                .isNotEmpty()
                .doesNotContainNull();
    }
}
