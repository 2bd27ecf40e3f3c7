package dev.muster.state;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One slot of a group, which a series of tasks fills.
 *
 * @param number null in a system job, and for a task that is an instance by itself
 * @param open its tasks that have not ended
 * @param cause why it does not serve; null if it does or is new
 * @param crashes the clock times of its latest crashes, oldest first
 */
@RecordBuilder
public record Instance(
        String key,
        String group,
        @Nullable Integer number,
        Ranking tasks,
        List<String> open,
        @Nullable Reason cause,
        List<Long> crashes,
        @Nullable Reservation reservation,
        Contribution share) {

    public static Instance empty(String key, String group, @Nullable Integer number) {
        return new Instance(key, group, number, Ranking.EMPTY, List.of(), null, List.of(), null, Contribution.NONE);
    }

    public InstanceBuilder edit() {
        return InstanceBuilder.builder(this);
    }
}
