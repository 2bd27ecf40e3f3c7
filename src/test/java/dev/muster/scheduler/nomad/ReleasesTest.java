package dev.muster.scheduler.nomad;

import static dev.muster.scheduler.nomad.Events.deployment;
import static dev.muster.scheduler.nomad.Events.job;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.state.cluster.Rollout;
import dev.muster.state.cluster.UpdateStatus;
import java.time.Instant;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ReleasesTest {
    private static final String REVERTS = "Failed due to progress deadline - rolling back to job version 0";

    private final History history = new History();
    private long index = 10;

    private static ObjectNode spec(long index, int version, int count, String image) {
        ObjectNode job = job(index, version, count);
        job.withObject("/TaskGroups/0")
                .putArray("Tasks")
                .addObject()
                .putObject("Config")
                .put("image", image);
        return job;
    }

    private static ObjectNode ended(int version, String status, String description) {
        return deployment("d" + version, 100 + version, version)
                .put("Status", status)
                .put("StatusDescription", description);
    }

    private void release(int version, int count, String image, String status, String description) {
        history.frame(++index, spec(index, version, count, image));
        history.frame(++index, deployment("d" + version, 100 + version, version));
        history.frame(++index, ended(version, status, description));
    }

    private void failAndRollBack() {
        release(0, 2, "good", "successful", "");
        release(1, 2, "bad", "failed", REVERTS);
        release(2, 2, "good", "successful", "");
    }

    private Rollout rollout() {
        return history.job().rollout();
    }

    @Test
    void shouldKeepAFailureThroughItsRollbackAndAnyNumberOfScalings() {
        failAndRollBack();
        Instant failed = rollout().failed();
        assertThat(history.job().updateStatus()).isEqualTo(UpdateStatus.ROLLED_BACK);

        IntStream.range(3, 12).forEach(version -> release(version, version, "good", "successful", ""));
        history.list(++index, spec(index, 11, 11, "good"), ended(11, "successful", ""));

        assertThat(failed).isNotNull();
        assertThat(rollout()).isEqualTo(new Rollout(null, false, failed, true, REVERTS));
    }

    @Test
    void shouldEndItWithAReleaseThatAlsoChangesTheCount() {
        failAndRollBack();

        release(3, 5, "fixed", "successful", "");
        release(4, 5, "next", "running", "");

        assertThat(rollout().failed()).isNull();
        assertThat(rollout().started()).isNotNull();
    }

    @Test
    void shouldEndItWithAFixWhoseDeploymentAScalingTookOver() {
        failAndRollBack();

        release(3, 2, "fixed", "cancelled", "");
        assertThat(rollout().failed()).isNotNull();
        release(4, 3, "fixed", "successful", "");

        assertThat(rollout()).isEqualTo(Rollout.NONE);
    }

    @Test
    void shouldEndItWhenTheSameVersionSucceedsLater() {
        release(0, 2, "good", "failed", "Failed due to progress deadline");

        history.frame(++index, deployment("again", 200, 0).put("Status", "successful"));

        assertThat(rollout()).isEqualTo(Rollout.NONE);
    }

    @Test
    void shouldDateAListedFailureByItsDeadline() {
        ObjectNode failed = ended(1, "failed", REVERTS);
        failed.withObject("/TaskGroups/app").put("RequireProgressBy", Events.START.toString());

        history.list(200, spec(150, 2, 2, "good"), failed, ended(2, "successful", ""));

        assertThat(rollout()).isEqualTo(new Rollout(null, false, Events.START, true, REVERTS));
    }

    @Test
    void shouldNotSayThatAFailureWithNothingToGoBackToWasRolledBack() {
        release(
                0,
                2,
                "a",
                "failed",
                "Failed due to progress deadline - not rolling back to stable job version 0 as current job has same specification");

        assertThat(history.job().updateStatus()).isEqualTo(UpdateStatus.FAILED);
        assertThat(rollout().rolledBack()).isFalse();
    }
}
