package dev.muster.scheduler.nomad;

import static dev.muster.scheduler.nomad.Events.allocation;
import static dev.muster.scheduler.nomad.Events.deployment;
import static dev.muster.scheduler.nomad.Events.job;
import static dev.muster.scheduler.nomad.Events.sidecar;
import static dev.muster.scheduler.nomad.Events.task;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.state.cluster.Health;
import dev.muster.state.cluster.Reason;
import dev.muster.state.cluster.Resources;
import dev.muster.state.cluster.Task;
import dev.muster.state.cluster.TaskState;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AllocationStepTest {
    private final History history = new History().frame(10, job(10, 0, 2));

    private Task after(long index, ObjectNode... objects) {
        return history.frame(index, objects).task("a");
    }

    @Test
    void shouldNotAwaitHealthAgainAfterAnUpdateInPlace() {
        ObjectNode judged = allocation(12, "a").put("DeploymentID", "d1");
        judged.putObject("DeploymentStatus").put("Healthy", true);
        history.frame(12, judged, deployment("d1", 11, 0)).frame(20, job(20, 1, 2));

        Task updated =
                after(21, allocation(21, "a").put("DeploymentID", "d2").put("EvalID", "e2"), deployment("d2", 21, 1));

        assertThat(updated.health()).isEqualTo(Health.UNCHECKED);
        assertThat(updated.specVersion()).isEqualTo(1);
    }

    @Test
    void shouldNotAwaitHealthInAGroupThatNomadNeverJudges() {
        ObjectNode job = job(11, 0, 2);
        job.withObject("/TaskGroups/0").putNull("Update");

        assertThat(after(12, job, allocation(12, "a").put("DeploymentID", "d1")).health())
                .isEqualTo(Health.UNCHECKED);
    }

    @Test
    void shouldTakeTheVersionOfADeploymentThatComesLaterInTheFrame() {
        history.frame(20, job(20, 2, 2));

        assertThat(after(21, allocation(21, "a").put("DeploymentID", "d1"), deployment("d1", 11, 1))
                        .specVersion())
                .isEqualTo(1);
    }

    @Test
    void shouldDeriveNothingFromAStaleFrame() {
        history.frame(30, allocation(30, "a"));

        Task task = after(20, allocation(20, "a").put("ClientStatus", "failed"));

        assertThat(task.state()).isEqualTo(TaskState.RUNNING);
        assertThat(task.reason()).isNull();
    }

    @ParameterizedTest
    @CsvSource({
        "'Started,Terminated', SUCCEEDED",
        "'Started,Killing,Terminated,Killed', KILLED",
        "'Received', KILLED",
        "'Started,Leader Task Dead,Killing,Terminated', SUCCEEDED"
    })
    void shouldTellASuccessFromAKillByTheMainTask(String events, TaskState state) {
        ObjectNode allocation = allocation(20, "a").put("ClientStatus", "complete");
        task(allocation, "main", "dead", events.split(",", -1));
        sidecar(allocation, "dead", "Started", "Main Tasks Dead", "Killing", "Terminated");

        assertThat(after(20, allocation).state()).isEqualTo(state);
    }

    @ParameterizedTest
    @CsvSource({
        "'Restart Signaled,Terminated,Restarting', User requested task to restart, RESTART",
        "'Restart Signaled,Terminated,Restarting,Started', Template with change_mode restart re-rendered, RESTART",
        "'Restart Signaled,Terminated,Restarting', 'healthcheck: check \"alive\" unhealthy',",
        "'Restart Signaled,Terminated,Restarting,Started,Terminated,Restarting', User requested task to restart,"
    })
    void shouldCallOnlyASignalledRestartRequested(String events, String signal, Reason reason) {
        ObjectNode allocation = allocation(20, "a");
        ObjectNode main =
                task(allocation, "main", "pending", events.split(",", -1)).put("Restarts", 2);
        main.withObject("/Events/0").put("RestartReason", signal);

        Task task = after(20, allocation);

        assertThat(task.reason()).isEqualTo(reason);
        assertThat(task.restarts()).isEqualTo(2);
    }

    @Test
    void shouldKeepTheLastExitAfterItsEventHasGone() {
        ObjectNode crashed = allocation(20, "a");
        task(crashed, "main", "pending", "Terminated", "Restarting")
                .withObject("/Events/0")
                .put("ExitCode", 137)
                .putObject("Details")
                .put("oom_killed", "true");
        history.frame(20, crashed);

        Task task = after(21, allocation(21, "a"));

        assertThat(task.exitCode()).isEqualTo(137);
        assertThat(task.oomKilled()).isTrue();
    }

    @Test
    void shouldGiveNomadsTimesOnlyForChangesThatWereNotWitnessed() {
        ObjectNode pending = allocation(11, "a").put("ClientStatus", "pending");
        task(pending, "main", "pending");
        history.frame(11, pending).frame(12, allocation(12, "a"));
        history.frame(
                20,
                allocation(20, "a").put("ClientStatus", "failed"),
                allocation(20, "b").put("ClientStatus", "lost"));

        assertThat(history.task("a")).extracting(Task::started, Task::ended).containsOnlyNulls();
        assertThat(history.task("b"))
                .extracting(Task::created, Task::started, Task::ended, Task::attempted)
                .containsExactly(
                        Events.START.plusSeconds(11), Events.START.plusSeconds(12), Events.START.plusSeconds(20), true);
    }

    @Test
    void shouldNotServeWhenAnUpdateInPlaceBlanksAnUnhealthyVerdict() {
        ObjectNode judged = allocation(12, "a").put("DeploymentID", "d1");
        judged.putObject("DeploymentStatus").put("Healthy", false);
        history.frame(12, judged, deployment("d1", 11, 0)).frame(20, job(20, 1, 2));

        Task updated =
                after(21, allocation(21, "a").put("DeploymentID", "d2").put("EvalID", "e2"), deployment("d2", 21, 1));

        assertThat(updated.health()).isEqualTo(Health.AWAITED);
    }

    @Test
    void shouldKnowWhatItReplacesFromTheStreamAndFromAListing() {
        assertThat(after(12, allocation(12, "a").put("PreviousAllocation", "old"))
                        .previous())
                .isEqualTo("old");
        assertThat(history.list(13, job(10, 0, 2), allocation(12, "a"))
                        .task("a")
                        .previous())
                .isEqualTo("old");

        history.list(14, job(10, 0, 2), allocation(14, "a").put("NextAllocation", "b"), allocation(14, "b"));

        assertThat(history.task("b").previous()).isEqualTo("a");
    }

    @ParameterizedTest
    @CsvSource({"running, 60000", "dead, 5000"})
    void shouldTakeTheLongestKillTimeoutOfWhatStillRuns(String main, long millis) {
        ObjectNode job = job(11, 0, 2);
        job.withArray("/TaskGroups/0/Tasks").addObject().put("Name", "main").put("KillTimeout", 60_000_000_000L);
        job.withArray("/TaskGroups/0/Tasks").addObject().put("Name", "proxy").put("KillTimeout", 5_000_000_000L);
        ObjectNode allocation = allocation(12, "a");
        Events.task(allocation, "main", main, "Started");
        Events.sidecar(allocation, "running", "Started");

        assertThat(after(12, job, allocation).killTimeoutMillis()).isEqualTo(millis);
    }

    @Test
    void shouldReadCoresAndStaticPortsButNoDynamicOnes() {
        ObjectNode job = job(11, 0, 2);
        job.withObject("/TaskGroups/0").setAll(Events.json("""
                {"Tasks": [{"Resources": {"Cores": 2}}], "Networks": [{"DynamicPorts": [{"Value": 0}], "ReservedPorts": [
                 {"Value": 443, "HostNetwork": "public"}, {"Value": 53, "IgnoreCollision": true}]}]}"""));
        ObjectNode allocation = allocation(12, "a").set("AllocatedResources", Events.json("""
                {"Tasks": {"main": {"Cpu": {"CpuShares": 4000, "ReservedCores": [2, 3]}}},
                 "Shared": {"Ports": [{"Value": 443}, {"Value": 25000}], "Networks": [
                  {"ReservedPorts": [{"Value": 443, "HostNetwork": "public"}], "DynamicPorts": [{"Value": 25000}]}]}}"""));

        assertThat(after(12, job, allocation).resources()).isEqualTo(new Resources(4000, 0, 2, List.of("public:443")));
        assertThat(history.job().group("app").resources()).isEqualTo(new Resources(0, 0, 2, List.of("public:443")));
    }
}
