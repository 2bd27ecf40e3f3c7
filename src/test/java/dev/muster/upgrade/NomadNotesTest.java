package dev.muster.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.state.Stamp;
import dev.muster.state.cluster.Job;
import dev.muster.state.cluster.JobId;
import dev.muster.state.cluster.PlacementFailure;
import dev.muster.state.cluster.Reason;
import dev.muster.state.cluster.Task;
import dev.muster.state.cluster.TaskState;
import dev.muster.state.nomad.Deployment;
import dev.muster.state.nomad.DeploymentBuilder;
import dev.muster.state.nomad.Evaluation;
import dev.muster.state.nomad.JobNote;
import dev.muster.state.nomad.JobNoteBuilder;
import dev.muster.state.nomad.Releases;
import dev.muster.state.nomad.TaskNote;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The bytes are those that releases 0.1.0 and 0.2.0 write. */
class NomadNotesTest {
    private static final JobId ID = new JobId("default", "web");
    private static final Stamp STAMP = new Stamp(0, Instant.EPOCH);
    private static final Job JOB = Job.of(ID, STAMP).name("Web").build();
    private static final Task TASK =
            Task.of(ID, "a", STAMP, TaskState.RUNNING).node("n").build();

    @Test
    void shouldReadATasksNoteOfTheFirstRelease() {
        assertUpgrades(
                "036531 01ac02 01 00 01 00 07555044415445",
                new TaskNote("e1", 300, true, false, true, null, Reason.UPDATE, false, null, null));
    }

    @Test
    void shouldReadATasksNoteOfTheSecondRelease() {
        assertUpgrades(
                "036531 01ac02 01 00 01 00 07555044415445 01",
                new TaskNote("e1", 300, true, false, true, null, Reason.UPDATE, true, null, null));
        assertUpgrades(
                "00 00 00 01 00 0c4d41494e54454e414e4345 00 00",
                new TaskNote(null, null, false, true, false, Reason.MAINTENANCE, null, false, null, null));
    }

    @Test
    void shouldReadAJobsNoteOfTheFirstRelease() {
        Deployment active = deployment("d", 12)
                .createIndex(11)
                .jobCreateIndex(10)
                .jobVersion(2)
                .active(true)
                .build();

        assertUpgrades(
                "0a 01 020267 01 08 0264 0c0b0a02 01 00",
                registeredAt(10)
                        .unjudgedGroups(List.of("g"))
                        .deployments(List.of(active))
                        .build());
    }

    @Test
    void shouldReadAJobsNoteOfTheSecondRelease() {
        Deployment waiting = deployment("d", 12)
                .createIndex(11)
                .jobCreateIndex(10)
                .jobVersion(2)
                .active(true)
                .waiting(true)
                .build();
        Evaluation blocked =
                new Evaluation("e", 14, 13, List.of(new PlacementFailure("g", null, "m")), Instant.ofEpochSecond(7));

        assertUpgrades(
                "0a 01 020267 01 0f 0264 0c0b0a02 01 00 01 000000000000 01 020268 01 04 00000000"
                        + " 01 0e 0265 0e0d 01 05 0267 00 026d 01 07 00 01 020269",
                new JobNote(
                        10,
                        List.of("g"),
                        List.of(waiting),
                        List.of("h"),
                        Releases.NONE,
                        List.of(blocked),
                        List.of("i"),
                        Map.of()));
    }

    @Test
    void shouldReadAFailedReleaseAndANameThatIsNoValidUnicode() {
        Deployment running = deployment("d2", 303)
                .createIndex(302)
                .jobCreateIndex(10)
                .jobVersion(5)
                .active(true)
                .status("running")
                .created(Instant.ofEpochSecond(1_700_000_061))
                .modified(Instant.ofEpochSecond(1_700_000_062))
                .release(5)
                .rollingGroups(List.of("grün\ud800"))
                .build();
        Deployment failed = deployment("d1", 301)
                .createIndex(300)
                .jobCreateIndex(10)
                .jobVersion(4)
                .status("failed")
                .description("rolling back to job version 3")
                .created(Instant.ofEpochSecond(1_700_000_000, 5))
                .modified(Instant.ofEpochSecond(1_700_000_060, 6))
                .release(2)
                .build();

        assertUpgrades(
                "0a 00 01 2f 036432 af02 ae02 0a 05 010000 0872756e6e696e67 00 01bde2cfaa0600 01bee2cfaa0600 05"
                        + " 01 09 096772c3bc6eeda080 00 01 49 ffff03 05 01 41 036431 ad02 ac02 0a 04 000000"
                        + " 076661696c6564 1e726f6c6c696e67206261636b20746f206a6f622076657273696f6e2033"
                        + " 0180e2cfaa0605 01bce2cfaa0606 02 00 ab02 00 00",
                registeredAt(10)
                        .deployments(List.of(running))
                        .releases(new Releases(65_535, 5, failed, 299))
                        .build());
    }

    @Test
    void shouldReadFieldsThatANoteLacksAsEmptyAlsoInsideAList() {
        assertUpgrades("036531", new TaskNote("e1", null, false, false, false, null, null, false, null, null));
        assertUpgrades(
                "0a 00 02 03 0264 0c 03 0265 0d",
                registeredAt(10)
                        .deployments(List.of(
                                deployment("d", 12).build(), deployment("e", 13).build()))
                        .build());
    }

    @ParameterizedTest
    @NullSource
    @ValueSource(strings = "replaced")
    void shouldLeaveWhatHasNoNoteOfNomads(String note) {
        Job job = JOB.edit().note(note).build();
        Task task = TASK.edit().note(note).build();

        assertThat(NomadNotes.upgraded(job)).isSameAs(job);
        assertThat(NomadNotes.upgraded(task)).isSameAs(task);
        assertThat(JobNote.of(job)).isEqualTo(JobNote.NONE);
        assertThat(TaskNote.of(task)).isEqualTo(TaskNote.NONE);
    }

    private static void assertUpgrades(String hex, TaskNote expected) {
        assertThat(NomadNotes.upgraded(TASK.edit().note(stored(hex)).build()))
                .isEqualTo(TASK.edit().nomadNote(expected).build());
    }

    private static void assertUpgrades(String hex, JobNote expected) {
        assertThat(NomadNotes.upgraded(JOB.edit().note(stored(hex)).build()))
                .isEqualTo(JOB.edit().nomadNote(expected).build());
    }

    private static String stored(String hex) {
        return "N" + new String(HexFormat.of().parseHex(hex.replace(" ", "")), StandardCharsets.ISO_8859_1);
    }

    private static JobNoteBuilder registeredAt(long index) {
        return JobNote.NONE.edit().createIndex(index);
    }

    private static DeploymentBuilder deployment(String id, long version) {
        return DeploymentBuilder.builder().id(id).version(version).rollingGroups(List.of());
    }
}
