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
    void shouldAwaitTheNewVerdictIfATaskThatNeverStartedIsUpdatedInPlace() {
        ObjectNode judged = allocation(12, "a").put("DeploymentID", "d1").put("ClientStatus", "pending");
        judged.putObject("DeploymentStatus").put("Healthy", false);
        task(judged, "main", "pending", "Received");
        history.frame(12, judged, deployment("d1", 11, 0)).frame(20, job(20, 1, 2));

        Task started =
                after(21, allocation(21, "a").put("DeploymentID", "d2").put("EvalID", "e2"), deployment("d2", 21, 1));

        assertThat(started.health()).isEqualTo(Health.AWAITED);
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

    private static ObjectNode checked(String type, String healthCheck) {
        ObjectNode job = job(11, 0, 2).put("Type", type);
        job.withArray("/TaskGroups/0/Services").addObject().putArray("Checks").addObject();
        job.withObject("/TaskGroups/0/Migrate").put("HealthCheck", healthCheck);
        return job;
    }

    @ParameterizedTest
    @CsvSource({"service, checks, AWAITED", "service, task_states, UNCHECKED", "system, checks, UNCHECKED"})
    void shouldAwaitTheVerdictOnUnpolledChecksOutsideADeployment(String type, String healthCheck, Health health) {
        assertThat(after(12, checked(type, healthCheck), allocation(12, "a")).health())
                .isEqualTo(health);

        ObjectNode judged = allocation(13, "a");
        judged.putObject("DeploymentStatus").put("Healthy", true);
        assertThat(after(13, judged).health()).isEqualTo(Health.HEALTHY);
    }

    @Test
    void shouldNotAwaitAVerdictThatIsPastItsDeadline() {
        assertThat(history.list(12, checked("service", "checks"), allocation(12, "a"))
                        .task("a")
                        .health())
                .isEqualTo(Health.AWAITED);

        history.now = history.now.plusSeconds(300);

        assertThat(history.list(12, checked("service", "checks"), allocation(12, "a"))
                        .task("a")
                        .health())
                .isEqualTo(Health.UNCHECKED);
    }

    @Test
    void shouldNotBeginToAwaitAVerdictOnATaskThatHasServed() {
        history.frame(11, allocation(11, "a"));

        assertThat(after(12, checked("service", "checks"), allocation(12, "a")).health())
                .isEqualTo(Health.UNCHECKED);
    }

    @ParameterizedTest
    @CsvSource({
        "pending, pending, 'Started,Failed Restoring Task', {}, LOST",
        "complete, dead, 'Started,Failed Restoring Task', {}, LOST",
        "complete, dead, Received, {}, LOST",
        "complete, dead, 'Started,Terminated,Restarting,Started', {}, LOST",
        "complete, dead, 'Started,Terminated', '{\"ExitCode\": 1}', LOST",
        "complete, dead, 'Started,Terminated', '{\"Message\": \"executor: error waiting on process\"}', LOST",
        "complete, dead, 'Started,Terminated', {}, SUCCEEDED",
        "complete, dead, 'Started,Killing,Terminated', {}, KILLED",
        "running, running, Started, {}, STOPPING"
    })
    void shouldStayLostUnlessItsEndWasSeen(
            String status, String state, String events, String last, TaskState expected) {
        ObjectNode back = allocation(21, "a").put("ClientStatus", status).put("DesiredStatus", "stop");
        ObjectNode main = Events.task(back, "main", state, events.split(","));
        main.withObject("/Events/" + (main.get("Events").size() - 1)).setAll(Events.json(last));
        history.frame(20, allocation(20, "a").put("ClientStatus", "lost").put("DesiredStatus", "stop"));
        assertThat(after(21, back).state()).isEqualTo(expected);

        back.put("DesiredDescription", "alloc is lost since its node is down");
        assertThat(new History().list(21, job(10, 0, 2), back).task("a").state())
                .isEqualTo(expected);
    }

    @Test
    void shouldNotCallItASuccessIfItsProcessVanishedInAReboot() {
        ObjectNode gone = allocation(20, "a").put("ClientStatus", "complete").put("DesiredStatus", "stop");
        Events.task(gone, "main", "dead", "Started", "Failed Restoring Task");

        assertThat(after(20, gone).state()).isEqualTo(TaskState.KILLED);
    }

    @Test
    void shouldTakeACleanExitForFinishedWorkUntilTheJobIsSeen() {
        ObjectNode done = allocation(20, "a").put("ClientStatus", "complete");
        Events.task(done, "main", "dead", "Started", "Terminated");
        History unseen = new History().frame(20, done);
        assertThat(unseen.task("a").retired()).isTrue();

        assertThat(unseen.frame(21, job(21, 0, 2)).task("a").retired()).isFalse();
        assertThat(after(20, done).retired()).isFalse();
    }

    @ParameterizedTest
    @CsvSource({
        "DisplayMessage, Template with change_mode restart re-rendered, a template",
        "DisplayMessage, Vault: new Vault token acquired, Vault",
        "RestartReason, User requested running tasks to restart, a person"
    })
    void shouldNameARestartsTriggerUntilItServes(String field, String text, String trigger) {
        ObjectNode allocation = allocation(20, "a").put("ClientStatus", "pending");
        Events.task(allocation, "main", "pending", "Started", "Restart Signaled", "Terminated", "Restarting")
                .put("Restarts", 1)
                .withObject("/Events/1")
                .put(field, text);
        assertThat(after(20, allocation).message()).isEqualTo("restarted by " + trigger);

        Events.task(allocation, "main", "pending", "Driver")
                .put("Restarts", 1)
                .withObject("/Events/0")
                .put("DisplayMessage", "Downloading image");
        assertThat(after(21, allocation).message())
                .isEqualTo("restarted by " + trigger + "; task main: Downloading image");

        Events.task(allocation, "main", "running", "Restart Signaled", "Restarting", "Started")
                .put("Restarts", 1);
        assertThat(after(22, allocation.put("ClientStatus", "running")).message())
                .isNull();

        Events.task(allocation, "main", "dead", "Restart Signaled", "Restarting", "Started", "Terminated")
                .put("Restarts", 1)
                .put("Failed", true);
        assertThat(after(23, allocation.put("ClientStatus", "failed")).message())
                .isEqualTo("task main: exit code 0");
    }
}
