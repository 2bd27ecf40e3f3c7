package dev.muster.scheduler.nomad;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What an allocation's own tasks add up to. They are called processes here, since Muster's task is the allocation. A
 * main one has no lifecycle hook.
 *
 * @param mainUp whether every main process runs, leaving out those that are paused
 * @param paused whether a schedule has paused every main process
 * @param cutShort whether a main process was killed or never started
 * @param restarts by process, leaving out those without any
 * @param restartRequested whether a person or a template, and no failure, caused the latest restart
 * @param failed the process whose failure failed the allocation
 * @param trouble the complaint that best explains the allocation's state
 * @param exitCode that of the exit that best explains the allocation's state
 * @param started the earliest among the main processes' latest starts
 * @param allStarted whether every main process has started at some time
 * @param allFirstStarted when that became true; null also if restarts have hidden it
 */
@RecordBuilder
public record Processes(
        boolean mainUp,
        boolean paused,
        boolean cutShort,
        Map<String, Integer> restarts,
        boolean restartRequested,
        @Nullable String failed,
        @Nullable Trouble trouble,
        @Nullable Integer exitCode,
        boolean oomKilled,
        @Nullable Instant started,
        boolean allStarted,
        @Nullable Instant allFirstStarted,
        @Nullable Instant finished) {

    int totalRestarts() {
        long total = 0;
        for (int count : restarts.values()) {
            total += count;
        }
        return (int) Math.min(total, Integer.MAX_VALUE);
    }

    void pack(Packer out) {
        out.flag(mainUp).flag(paused).flag(cutShort);
        out.list(
                List.copyOf(restarts.entrySet()),
                (count, item) -> item.text(count.getKey()).number(count.getValue()));
        out.flag(restartRequested).text(failed).optionalNumber(exitCode).flag(oomKilled);
        out.time(started).flag(allStarted).time(allFirstStarted).time(finished);
        out.optional(trouble, Trouble::pack);
    }

    static Processes unpack(Unpacker in) {
        return ProcessesBuilder.builder()
                .mainUp(in.flag())
                .paused(in.flag())
                .cutShort(in.flag())
                .restarts(in.list(item -> Map.entry(item.text(), (int) item.number())).stream()
                        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)))
                .restartRequested(in.flag())
                .failed(in.optionalText())
                .exitCode(in.optionalInt())
                .oomKilled(in.flag())
                .started(in.time())
                .allStarted(in.flag())
                .allFirstStarted(in.time())
                .finished(in.time())
                .trouble(in.optional(Trouble::unpack))
                .build();
    }
}
