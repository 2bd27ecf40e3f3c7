package dev.muster.upgrade;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.input.Wtf8;
import dev.muster.state.cluster.Job;
import dev.muster.state.cluster.PlacementFailure;
import dev.muster.state.cluster.Reason;
import dev.muster.state.cluster.Task;
import dev.muster.state.nomad.Deployment;
import dev.muster.state.nomad.DeploymentBuilder;
import dev.muster.state.nomad.Evaluation;
import dev.muster.state.nomad.JobNote;
import dev.muster.state.nomad.JobNoteBuilder;
import dev.muster.state.nomad.Releases;
import dev.muster.state.nomad.TaskNote;
import dev.muster.state.nomad.TaskNoteBuilder;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Decodes the notes of Nomad's jobs and tasks as releases 0.1.0 and 0.2.0 stored them: in the field {@code note}, as an
 * "N" and then one character for each byte.
 *
 * <p>A record is its values in a fixed order, without names. Release 0.1.0 wrote fewer of them, and those past a
 * record's end read as null, false, 0 or empty.
 */
final class NomadNotes {
    private static final String MARK = "N";

    private NomadNotes() {}

    /** Gives the same instance if it has no such note. */
    static Job upgraded(Job job) {
        Input in = open(job.note());
        return in == null ? job : job.edit().note(null).nomadNote(jobNote(in)).build();
    }

    /** Gives the same instance if it has no such note. */
    static Task upgraded(Task task) {
        Input in = open(task.note());
        return in == null
                ? task
                : task.edit().note(null).nomadNote(taskNote(in)).build();
    }

    private static @Nullable Input open(@Nullable String note) {
        return note == null || !note.startsWith(MARK)
                ? null
                : new Input(ByteBuffer.wrap(note.substring(MARK.length()).getBytes(StandardCharsets.ISO_8859_1)));
    }

    private static JobNote jobNote(Input in) {
        return JobNoteBuilder.builder()
                .createIndex(in.number())
                .unjudgedGroups(in.list(Input::text))
                .deployments(in.list(NomadNotes::deployment))
                .taggedCanaryGroups(in.list(Input::text))
                .releases(requireNonNullElse(in.optional(NomadNotes::releases), Releases.NONE))
                .evaluations(in.list(NomadNotes::evaluation))
                .checkedGroups(in.list(Input::text))
                .groups(Map.of())
                .build();
    }

    private static Deployment deployment(Input in) {
        return DeploymentBuilder.builder()
                .id(in.text())
                .version(in.number())
                .createIndex(in.number())
                .jobCreateIndex(in.number())
                .jobVersion(in.number())
                .active(in.flag())
                .rolling(in.flag())
                .waiting(in.flag())
                .status(in.optionalText())
                .description(in.optionalText())
                .created(in.time())
                .modified(in.time())
                .release(in.number())
                .rollingGroups(in.list(Input::text))
                .build();
    }

    private static Releases releases(Input in) {
        return new Releases(in.number(), in.number(), in.optional(NomadNotes::deployment), in.number());
    }

    private static Evaluation evaluation(Input in) {
        return new Evaluation(
                in.text(),
                in.number(),
                in.number(),
                in.list(item -> new PlacementFailure(item.text(), item.optionalText(), item.text())),
                in.time());
    }

    private static TaskNote taskNote(Input in) {
        return TaskNoteBuilder.builder()
                .evaluation(in.optionalText())
                .count(in.flag() ? Integer.valueOf((int) in.number()) : null)
                .deployed(in.flag())
                .proven(in.flag())
                .ran(in.flag())
                .migration(in.reason())
                .stop(in.reason())
                .verdictVoid(in.flag())
                .build();
    }

    /** The bytes of one record. */
    private record Input(ByteBuffer bytes) {

        /** A varint: seven bits a byte, lowest first, with the top bit set if more follow. */
        long number() {
            long value = 0;
            for (int shift = 0; bytes.hasRemaining(); shift += 7) {
                byte next = bytes.get();
                value |= (next & 0x7fL) << shift;
                if (next >= 0) {
                    break;
                }
            }
            return value;
        }

        boolean flag() {
            return number() != 0;
        }

        @Nullable
        Instant time() {
            return flag() ? Instant.ofEpochSecond(number(), number()) : null;
        }

        /** The length plus one, or 0 for null, and then the text. */
        @Nullable
        String optionalText() {
            int length = (int) number() - 1;
            return length < 0 ? null : Wtf8.decode(take(length), 0, length);
        }

        String text() {
            return requireNonNull(optionalText());
        }

        @Nullable
        Reason reason() {
            String name = optionalText();
            return name == null ? null : Reason.valueOf(name);
        }

        /** The number of items, and then each as a record after its length. */
        <T> List<T> list(Function<Input, T> read) {
            List<T> items = new ArrayList<>();
            for (long left = number(); left > 0; left--) {
                items.add(read.apply(new Input(ByteBuffer.wrap(take((int) number())))));
            }
            return List.copyOf(items);
        }

        /** A list of at most one item. */
        <T> @Nullable T optional(Function<Input, T> read) {
            List<T> items = list(read);
            return items.isEmpty() ? null : items.get(0);
        }

        private byte[] take(int length) {
            byte[] taken = new byte[length];
            bytes.get(taken);
            return taken;
        }
    }
}
