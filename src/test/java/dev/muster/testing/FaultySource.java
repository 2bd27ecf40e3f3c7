package dev.muster.testing;

import dev.muster.input.update.SourceStatus;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/** A source's own reporting code over a make-believe cluster, which a test moves second by second and makes fail. */
public interface FaultySource extends AutoCloseable {
    /** Something that goes wrong, and a pattern for the cause that an alert about it must name. */
    record Fault(String name, String cause) {}

    /** Takes the source's reports with their clock times, and its watermarks. */
    record Outlet(ObjLongConsumer<SourceStatus> report, LongConsumer watermark) {}

    List<Fault> faults();

    /** Starts it, or restarts it from its last state, with a backlog or listing that takes so many sound seconds. */
    void start(long now, int secondsOfBacklog, Outlet out) throws Exception;

    /** Plays one second, and says whether the backlog of the start got shorter in it. */
    boolean second(long now, @Nullable Fault fault) throws Exception;
}
