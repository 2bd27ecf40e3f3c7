package dev.muster.scheduler.nomad;

import static dev.muster.scheduler.nomad.Events.allocation;
import static dev.muster.scheduler.nomad.Events.frame;
import static dev.muster.scheduler.nomad.Events.job;
import static dev.muster.scheduler.nomad.Events.json;
import static dev.muster.scheduler.nomad.Events.node;
import static dev.muster.scheduler.nomad.Events.recorded;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.input.Decoded;
import dev.muster.input.Fields;
import dev.muster.scheduler.LineDecoder;
import dev.muster.scheduler.Schedulers;
import dev.muster.state.cluster.Budget;
import dev.muster.state.cluster.Constraint;
import dev.muster.state.cluster.Group;
import dev.muster.state.cluster.Job;
import dev.muster.state.cluster.Node;
import dev.muster.state.cluster.Resources;
import dev.muster.state.cluster.TaskState;
import dev.muster.testing.Output;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NomadFormatTest {
    private static Decoded decode(String line) {
        return new LineDecoder(Schedulers.AUTO).decode(line.getBytes(StandardCharsets.UTF_8), null);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{}",
                "{\"Index\":5,\"Events\":null}",
                "{\"Index\":5,\"Events\":[{\"Topic\":\"Variable\",\"Payload\":1}]}"
            })
    void shouldGiveNothingForHeartbeatsAndOtherTopics(String line) {
        Decoded decoded = decode(line);

        assertThat(decoded.cause()).isNull();
        assertThat(decoded.updates()).isEmpty();
        assertThat(decoded.newest()).isNull();
        assertThat(decoded.isHeartbeat()).isFalse();
    }

    @Test
    void shouldGiveNodesFirstAndThenOneUpdatePerJob() {
        Decoded decoded =
                decode(frame(20, allocation(19, "a"), job(12, 0, 1).put("ID", "db"), job(10, 0, 1), node(3, "n1")));

        assertThat(decoded.updates().get(0).node().stamp().version()).isEqualTo(20);
        assertThat(decoded.updates().stream()
                        .skip(1)
                        .map(update -> update.jobId().job()))
                .containsExactly("web", "db");
        assertThat(decoded.newest()).isEqualTo(Events.START.plusSeconds(19));
    }

    @Test
    void shouldReadAnEventOnALineOfItsOwn() {
        ObjectNode event = (ObjectNode) json(frame(20, job(20, 3, 1))).at("/Events/0");

        assertThat(new History().line(event.put("Index", 20).toString()).job().specVersion())
                .isEqualTo(3);
    }

    @Test
    void shouldNameTheUnitOfATimeThatHasAnother() {
        assertThat(decode(frame(20, allocation(20, "a").put("ModifyTime", 1772445600000L)))
                        .cause())
                .contains("ModifyTime must be in epoch nanoseconds");
        assertThat(decode(frame(20, node(3, "n1").put("StatusUpdatedAt", 1772445600000L)))
                        .cause())
                .contains("StatusUpdatedAt must be in epoch seconds");
    }

    @Test
    void shouldKeepTheOtherEventsOfAFrameWithABadOne() {
        Decoded decoded = decode(frame(20, allocation(20, "a").put("ClientStatus", "s3cret"), allocation(20, "b")));

        assertThat(decoded.cause())
                .startsWith("Events[0].Payload.Allocation.ClientStatus must be one of")
                .doesNotContain("s3cret");
        assertThat(JobChanges.of(decoded.updates().get(0).nativeUpdate()).allocations())
                .extracting(Allocation::id)
                .containsExactly("b");
    }

    @Test
    void shouldLoseOnlyAnOptionalFieldToAWordOfANewerNomad() {
        Decoded decoded = decode(frame(
                20,
                job(20, 0, 1).put("Status", "resting"),
                allocation(20, "a").put("DesiredStatus", "rest").put("ClientStatus", "failed")));

        JobChanges news = JobChanges.of(decoded.updates().get(0).nativeUpdate());
        assertThat(decoded.cause()).isNull();
        assertThat(news.allocations()).extracting(Allocation::state).containsExactly(TaskState.FAILED);
    }

    @Test
    void shouldRejectABadBudgetAndStillCountTheJob() {
        ObjectNode job = job(10, 0, 1);
        job.putObject("Meta").put("muster_max_unavailable", "two");

        Decoded decoded = decode(frame(10, job));

        assertThat(decoded.cause()).contains("Meta.muster_max_unavailable must be a count");
        assertThat(decoded.updates()).hasSize(1);
    }

    @Test
    void shouldReadBudgetsAndMergeTheConstraintsOfTasksIntoTheirGroup() {
        ObjectNode job = job(10, 0, 1).put("NodePool", "all");
        job.putObject("Meta").put("muster_max_unavailable", "50%");
        job.putArray("TaskGroups").add(json("""
                {"Name": "app", "Count": 4, "Meta": {"muster_max_unavailable": "1"},
                 "Constraints": [{"LTarget": "${meta.rack}", "Operand": "=", "RTarget": "r1"}],
                 "Tasks": [{"Constraints": [{"LTarget": "${attr.cpu.arch}", "Operand": "!=", "RTarget": "arm64"}]}]}"""));

        Job read = new History().frame(10, job).job();

        assertThat(read.pool()).isNull();
        assertThat(read.budget()).isEqualTo(new Budget(Budget.Kind.PERCENT, 50));
        assertThat(read.groups())
                .containsExactly(new Group(
                        "app",
                        4,
                        new Budget(Budget.Kind.COUNT, 1),
                        List.of(
                                new Constraint("${meta.rack}", "=", "r1"),
                                new Constraint("${attr.cpu.arch}", "!=", "arm64")),
                        List.of(),
                        0,
                        0,
                        Resources.NONE));
    }

    @ParameterizedTest
    @CsvSource({
        "prestart, false, 500, 200",
        "prestart, true, 600, 230",
        "poststart, false, 600, 230",
        "poststop, false, 500, 200"
    })
    void shouldAddUpOnlyTheTasksThatRunTogether(String hook, boolean sidecar, long cpu, long memory) {
        String group = """
                {"Tasks": [{"Resources": {"CPU": 100, "MemoryMB": 200}},
                           {"Resources": {"CPU": 500, "MemoryMB": 30}, "Lifecycle": {"Hook": "%s", "Sidecar": %s}}]}
                """.formatted(hook, sidecar);

        assertThat(ResourceSums.ofGroup(Fields.of(Output.json(group)))).isEqualTo(new Resources(cpu, memory));
    }

    @Test
    void shouldLeaveEnvironmentsAndTemplatesBehind() {
        String line = frame(36, json(recorded("job.json")));

        assertThat(line).contains("example-env-value", "example-template-value");
        assertThat(JobChanges.of(decode(line).updates().get(0).nativeUpdate()).toString())
                .contains("trainer")
                .doesNotContain("example-");
    }

    @Test
    void shouldNameANodesAttributesAsConstraintsDo() {
        Node node = decode(frame(12, json(recorded("node.json")).put("NodeClass", "big")))
                .updates()
                .get(0)
                .node();

        assertThat(node.attributes())
                .containsEntry("attr.kernel.name", "linux")
                .containsEntry("meta.connect.log_level", "info")
                .containsEntry("node.class", "big");
    }
}
