package dev.muster.scheduler.nomad;

import static dev.muster.scheduler.nomad.Events.allocation;
import static dev.muster.scheduler.nomad.Events.job;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.state.cluster.Reason;
import dev.muster.state.cluster.Task;
import dev.muster.state.cluster.TaskState;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StopReasonsTest {
    private static final String NOT_NEEDED = "alloc not needed due to job update";
    private static final String UPDATED = "alloc is being updated due to job update";

    private final History history = new History().frame(10, job(10, 0, 2)).frame(12, allocation(12, "a"));

    private static ObjectNode report(String status, String desired, String description) {
        return allocation(30, "a")
                .put("ClientStatus", status)
                .put("DesiredStatus", desired)
                .put("DesiredDescription", description);
    }

    private static ObjectNode migrating(ObjectNode allocation) {
        allocation.putObject("DesiredTransition").put("Migrate", true);
        return allocation;
    }

    private Reason after(long index, ObjectNode... objects) {
        return history.frame(index, objects).task("a").reason();
    }

    @ParameterizedTest
    @CsvSource({
        "failed, run, '', FAILURE",
        "failed, stop, alloc was rescheduled because it failed, FAILURE",
        "lost, stop, alloc is lost since its node is down, NODE_FAILURE",
        "unknown, run, '', NODE_FAILURE",
        "running, evict, Preempted by alloc ID b, PREEMPTION",
        "running, stop, alloc not needed due to disconnected client reconnect, NODE_FAILURE",
        "running, stop, alloc not needed as node is tainted, MAINTENANCE",
        "running, stop, " + UPDATED + ", UPDATE",
        "running, stop, " + NOT_NEEDED + ", UPDATE",
        "complete, run, '',"
    })
    void shouldReadTheReasonFromTheAllocation(String status, String desired, String description, Reason reason) {
        assertThat(after(30, report(status, desired, description))).isEqualTo(reason);
    }

    @ParameterizedTest
    @CsvSource({"true, MAINTENANCE", "false, REQUEST"})
    void shouldJudgeAMigrationByWhetherTheNodeDrainedWhenItWasMarked(boolean draining, Reason reason) {
        history.draining.addAll(draining ? Set.of("n1") : Set.of());
        assertThat(after(20, migrating(allocation(20, "a")))).isNull();
        history.draining.clear();

        assertThat(after(30, migrating(report("running", "stop", "alloc is being migrated"))))
                .isEqualTo(reason);
    }

    @ParameterizedTest
    @CsvSource({"1, false, REQUEST", "2, true, REQUEST", "2, false, UPDATE", "3, false, UPDATE"})
    void shouldTellAScaleDownAndAStopFromAPromotion(int count, boolean stop, Reason reason) {
        history.frame(20, job(20, 1, count).put("Stop", stop));

        assertThat(after(30, report("running", "stop", NOT_NEEDED))).isEqualTo(reason);
    }

    @Test
    void shouldDecideOnce() {
        history.frame(20, report("failed", "run", ""));

        assertThat(after(30, report("failed", "stop", UPDATED))).isEqualTo(Reason.FAILURE);
    }

    @Test
    void shouldKeepTheReasonOfAStopThatEndsInAnError() {
        history.frame(20, report("running", "stop", UPDATED));

        assertThat(after(30, report("failed", "stop", UPDATED))).isEqualTo(Reason.UPDATE);
    }

    @Test
    void shouldGiveNoReasonToASuccessThatIsStoppedLater() {
        history.frame(20, report("complete", "run", ""));

        assertThat(after(30, report("complete", "stop", UPDATED))).isNull();
    }

    @Test
    void shouldTakeTheReasonBackWhenAnUnknownAllocationReturns() {
        history.frame(20, report("unknown", "run", ""));

        assertThat(after(30, allocation(30, "a"))).isNull();
    }

    @Test
    void shouldCallATimeoutADeadline() {
        history.frame(
                30, report("complete", "run", "").put("ClientDescription", "allocation exceeded max_run_duration"));

        assertThat(history.task("a"))
                .extracting(Task::state, Task::reason)
                .containsExactly(TaskState.KILLED, Reason.DEADLINE);
    }
}
