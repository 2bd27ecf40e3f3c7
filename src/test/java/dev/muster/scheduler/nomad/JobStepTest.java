package dev.muster.scheduler.nomad;

import static dev.muster.scheduler.nomad.Events.allocation;
import static dev.muster.scheduler.nomad.Events.deployment;
import static dev.muster.scheduler.nomad.Events.frame;
import static dev.muster.scheduler.nomad.Events.job;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.state.cluster.Health;
import dev.muster.state.cluster.Job;
import dev.muster.state.cluster.Reason;
import dev.muster.state.cluster.Task;
import dev.muster.state.nomad.Deployment;
import dev.muster.state.nomad.JobNote;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobStepTest {
    private final History history = new History();

    private static ObjectNode failed(String id, long createIndex) {
        return allocation(20, id).put("ClientStatus", "failed").put("CreateIndex", createIndex);
    }

    @ParameterizedTest
    @CsvSource({"10, true", "20, false"})
    void shouldTellAPurgeFromAStopByTheIndex(long modifyIndex, boolean removed) {
        history.frame(12, job(10, 0, 1), allocation(12, "a"));

        history.line(frame(20, job(modifyIndex, 0, 1)).replace("PlanResult", "JobDeregistered"));
        history.frame(21, allocation(21, "a"));

        assertThat(history.job().deleted()).isEqualTo(removed);
        assertThat(history.task("a").deleted()).isEqualTo(removed);
    }

    @Test
    void shouldEndTheOldJobWhenItsIdIsRegisteredAgain() {
        history.frame(12, job(10, 4, 1), allocation(12, "a"));

        history.frame(30, job(30, 0, 1).put("CreateIndex", 30));
        history.frame(31, allocation(31, "a"), allocation(31, "b").put("CreateIndex", 31));

        assertThat(history.taskIds()).containsExactly("b");
        assertThat(history.job().created()).isEqualTo(Events.START.plusSeconds(30));
    }

    @ParameterizedTest
    @CsvSource({
        "running, 0, false, false, true",
        "paused, 0, false, false, false",
        "failed, 0, false, false, false",
        "running, 1, false, false, false",
        "running, 1, true, false, true",
        "running, 1, false, true, true"
    })
    void shouldBeUpdatingOnlyWhileNobodyIsWaitedFor(
            String status, int canaries, boolean auto, boolean promoted, boolean updating) {
        ObjectNode deployment = deployment("new", 21, 1).put("Status", status);
        deployment
                .withObject("/TaskGroups/app")
                .put("DesiredCanaries", canaries)
                .put("AutoPromote", auto)
                .put("Promoted", promoted);

        history.frame(20, job(20, 1, 1)).frame(21, deployment, deployment("old", 11, 0));

        assertThat(history.job().updating()).isEqualTo(updating);
    }

    @Test
    void shouldRememberOnlyAFewDeployments() {
        history.frame(10, job(10, 0, 1));
        IntStream.range(11, 60).forEach(index -> history.frame(index, deployment("d" + index, index, index)));

        assertThat(JobNote.of(history.job()).deployments())
                .extracting(Deployment::id)
                .containsExactly("d59", "d58", "d57", "d56");
    }

    @Test
    void shouldFollowARolloutWhoseJobComesLater() {
        history.frame(21, allocation(21, "a").put("DeploymentID", "d"), deployment("d", 11, 7));
        assertThat(history.job()).extracting(Job::status, Job::updating).containsExactly(null, true);

        history.frame(30, job(30, 8, 1));

        assertThat(history.job().groups()).hasSize(1);
        assertThat(history.task("a"))
                .extracting(Task::deleted, Task::specVersion)
                .containsExactly(false, 7L);
    }

    @Test
    void shouldDropUnlistedTasksUnlessTheStreamHasNewerWordOfThem() {
        history.frame(12, job(10, 0, 3), allocation(12, "kept"), allocation(12, "gone"))
                .frame(31, allocation(31, "new"));

        history.list(30, job(10, 0, 3), allocation(12, "kept"), allocation(12, "missed"));

        assertThat(history.taskIds()).containsExactlyInAnyOrder("kept", "new", "missed");
        assertThat(history.taskIds())
                .filteredOn(id -> history.task(id).baseline())
                .containsExactly("missed");
    }

    @Test
    void shouldChangeNothingButStampsInARelist() {
        ObjectNode awaited = allocation(12, "a").put("DeploymentID", "d");
        ObjectNode drained = allocation(12, "b").put("DesiredStatus", "stop");
        drained.putObject("DesiredTransition").put("Migrate", true);
        history.draining.add("n1");
        history.frame(12, job(10, 0, 2), deployment("d", 11, 0), awaited, drained)
                .draining
                .clear();
        List<Task> before = List.of(history.task("a"), history.task("b"));

        history.list(30, job(10, 0, 2), deployment("d", 11, 0), awaited, drained);

        assertThat(before)
                .extracting(Task::health, Task::reason)
                .containsExactly(tuple(Health.AWAITED, null), tuple(Health.UNCHECKED, Reason.MAINTENANCE));
        assertThat(List.of(history.task("a"), history.task("b")))
                .usingRecursiveFieldByFieldElementComparatorIgnoringFields("stamp", "note")
                .isEqualTo(before);
    }

    @Test
    void shouldAwaitTheHealthOfAListedAllocationThatADeploymentPlaced() {
        history.list(
                30,
                job(20, 1, 2),
                deployment("d", 21, 1),
                allocation(21, "old"),
                allocation(21, "new").put("CreateIndex", 21));

        assertThat(history.task("new").health()).isEqualTo(Health.AWAITED);
        assertThat(history.task("old").health()).isEqualTo(Health.UNCHECKED);
    }

    @Test
    void shouldLetAListCorrectADerivedVersion() {
        history.frame(20, job(20, 2, 1)).frame(21, allocation(21, "a"));

        history.list(30, job(20, 2, 1), allocation(21, "a").put("JobVersion", 1))
                .frame(31, allocation(31, "a"));

        assertThat(history.task("a").specVersion()).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource({"service, ''", "batch, second"})
    void shouldNotBringBackExpiredTasksButForABatchInstancesNewest(String type, String kept) {
        history.now = Events.START.plus(Duration.ofHours(25));

        history.list(30, job(10, 0, 1).put("Type", type), failed("second", 15), failed("first", 11));

        assertThat(String.join(",", history.taskIds())).isEqualTo(kept);
    }

    @ParameterizedTest
    @CsvSource({"23, true", "25, false"})
    void shouldNotBringBackAnExpiredJob(int hours, boolean known) {
        history.now = Events.START.plus(Duration.ofHours(hours));

        history.list(30, job(10, 0, 1).put("Type", "batch").put("Status", "dead"), failed("a", 11));

        assertThat(Optional.ofNullable(history.job()).map(Job::ended))
                .isEqualTo(known ? Optional.of(Events.START.plusSeconds(20)) : Optional.empty());
    }
}
