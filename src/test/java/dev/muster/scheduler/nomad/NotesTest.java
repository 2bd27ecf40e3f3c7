package dev.muster.scheduler.nomad;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.state.Stamp;
import dev.muster.state.cluster.Job;
import dev.muster.state.cluster.JobId;
import dev.muster.state.cluster.PlacementFailure;
import dev.muster.state.cluster.Reason;
import dev.muster.state.cluster.Task;
import dev.muster.state.cluster.TaskState;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Savepoints hold notes, so these bytes must be read by every later release. */
class NotesTest {
    private static final JobId JOB = new JobId("default", "web");
    private static final Stamp STAMP = new Stamp(0, Instant.EPOCH);

    private static String note(String hex) {
        return "N" + new String(HexFormat.of().parseHex(hex.replace(" ", "")), StandardCharsets.ISO_8859_1);
    }

    private static TaskNote taskNote(String note) {
        return TaskNote.of(
                Task.of(JOB, "a", STAMP, TaskState.RUNNING).note(note).build());
    }

    @Test
    void shouldKeepTheEncodingOfATasksNote() {
        String firstRelease = "036531 01ac02 01 00 01 00 07555044415445";
        String stored = note(firstRelease + " 01");
        TaskNote note = new TaskNote("e1", 300, true, false, true, null, Reason.UPDATE, true);

        assertThat(taskNote(stored)).isEqualTo(note);
        assertThat(note.pack()).isEqualTo(stored);
        assertThat(taskNote(note(firstRelease)))
                .isEqualTo(TaskNoteBuilder.builder(note).verdictVoid(false).build());
    }

    @Test
    void shouldKeepTheEncodingOfAJobsNote() {
        String stored = note("0a 01 020267 01 0f 0264 0c0b0a02 01 00 01 000000000000 01 020268 01 04 00000000"
                + " 01 0e 0265 0e0d 01 05 0267 00 026d 01 07 00 01 020269");
        Evaluation waiting =
                new Evaluation("e", 14, 13, List.of(new PlacementFailure("g", null, "m")), Instant.ofEpochSecond(7));
        JobNote note = new JobNote(
                10,
                List.of("g"),
                List.of(deployment("d", 12, 11, 10, 2, true, false, true)),
                List.of("h"),
                Releases.NONE,
                new Evaluations(List.of(waiting)),
                List.of("i"));

        assertThat(JobNote.of(Job.of(JOB, STAMP).note(stored).build())).isEqualTo(note);
        assertThat(note.pack()).isEqualTo(stored);
    }

    @Test
    void shouldReadAJobsNoteOfTheFirstRelease() {
        String stored = note("0a 01 020267 01 08 0264 0c0b0a02 01 00");

        assertThat(JobNote.of(Job.of(JOB, STAMP).note(stored).build()))
                .isEqualTo(new JobNote(
                        10,
                        List.of("g"),
                        List.of(deployment("d", 12, 11, 10, 2, true, false, false)),
                        List.of(),
                        Releases.NONE,
                        Evaluations.NONE,
                        List.of()));
    }

    @Test
    void shouldReadFieldsThatAnOlderNoteLacksAsEmptyAlsoInsideAList() {
        String twoShortDeployments = note("0a 00 02 03 0264 0c 03 0265 0d");

        assertThat(taskNote(note("036531")))
                .isEqualTo(new TaskNote("e1", null, false, false, false, null, null, false));
        assertThat(JobNote.of(Job.of(JOB, STAMP).note(twoShortDeployments).build())
                        .deployments())
                .containsExactly(
                        deployment("d", 12, 0, 0, 0, false, false, false),
                        deployment("e", 13, 0, 0, 0, false, false, false));
    }

    @Test
    void shouldIgnoreTheNoteOfAnotherFormat() {
        assertThat(taskNote("replaced")).isEqualTo(TaskNoteBuilder.builder().build());
    }

    private static Deployment deployment(
            String id,
            long version,
            long created,
            long jobCreated,
            long jobVersion,
            boolean active,
            boolean rolling,
            boolean waiting) {
        return new Deployment(
                id,
                version,
                created,
                jobCreated,
                jobVersion,
                active,
                rolling,
                waiting,
                null,
                null,
                null,
                null,
                0,
                List.of());
    }
}
