package dev.muster.local;

import dev.muster.config.Endpoint;
import dev.muster.config.Settings;
import dev.muster.log.sink.StandardOutput;
import dev.muster.log.sink.folder.FolderOutput;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.flink.runtime.checkpoint.CheckpointFailureReason;
import org.jspecify.annotations.Nullable;

/**
 * Recognizes the failures of a local run that no restart mends: a full disk, a closed pipe and a lack of memory.
 *
 * <p>Java has no exception types for the first two, so they are matched by the OS error message. The launcher sets an
 * English locale for that.
 */
final class ResourceExhaustion {
    private static final Pattern NO_ROOM =
            Pattern.compile("No space left on device|Dis[ck] quota exceeded|File too large|Read-only file system");

    /** When a checkpoint fails the job, Flink drops the original exception and keeps only one of these messages. */
    private static final List<CheckpointFailureReason> NOT_STORED = List.of(
            CheckpointFailureReason.IO_EXCEPTION,
            CheckpointFailureReason.CHECKPOINT_ASYNC_EXCEPTION,
            CheckpointFailureReason.FINALIZE_CHECKPOINT_FAILURE);

    private final String output;
    private final String state;

    ResourceExhaustion(Settings settings) {
        String temporary = System.getProperty("java.io.tmpdir");
        this.output = settings.output() instanceof Endpoint.Local folder ? folder.path() : "standard output";
        this.state = settings.state() == null ? temporary : settings.state() + " or " + temporary;
    }

    /** Throws a {@link CommandFailure} if the failure was caused by one of these conditions. */
    void check(Throwable failure) {
        List<Throwable> causes = ExceptionUtils.getThrowableList(failure);
        // Start at the root cause, whose message is the most specific.
        Collections.reverse(causes);
        for (Throwable cause : causes) {
            String line = explain(cause);
            if (line != null) {
                throw new CommandFailure(line, failure);
            }
        }
    }

    private @Nullable String explain(Throwable cause) {
        String said = String.valueOf(cause.getMessage());
        Matcher noRoom = NO_ROOM.matcher(said);
        if (cause instanceof OutOfMemoryError) {
            return OutOfMemoryHandler.MESSAGE + " (" + said + ")";
        }
        if (noRoom.find()) {
            return "cannot write to " + (inOutput(cause) ? output : state) + ": " + noRoom.group();
        }
        if (said.contains("Broken pipe") && inOutput(cause)) {
            return "cannot write to " + output + ": the pipe is closed";
        }
        if (NOT_STORED.stream().anyMatch(reason -> said.contains(reason.message()))) {
            return "cannot write to " + state + ": a checkpoint could not be stored; is the disk full?";
        }
        return null;
    }

    private static boolean inOutput(Throwable cause) {
        return Arrays.stream(cause.getStackTrace())
                .map(StackTraceElement::getClassName)
                .anyMatch(name -> name.startsWith(FolderOutput.class.getPackageName())
                        || name.startsWith(StandardOutput.class.getName()));
    }
}
