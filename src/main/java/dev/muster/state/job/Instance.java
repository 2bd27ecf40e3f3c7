package dev.muster.state.job;

import dev.muster.state.Ranking;
import dev.muster.state.cluster.Reason;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One slot of a group, which a series of tasks fills.
 *
 * @param number null in a system job, and for a task that is an instance by itself
 * @param open its tasks that have not ended
 * @param cause why it does not serve; null if it does or is new
 * @param wantedSince of a service: when it became one of the desired instances; 0 if that was long ago
 * @param downSince of a service: when it last served or became wanted
 * @param recentCrashes the crashes that can still make a crash loop, and always the last one; oldest first
 * @param loopEnds when its latest crash loop ends or ended; 0 if it has had none
 */
@RecordBuilder
public record Instance(
        String key,
        String group,
        @Nullable Integer number,
        Ranking tasks,
        List<String> open,
        @Nullable Reason cause,
        long wantedSince,
        long downSince,

        List<Crash> recentCrashes,
        long loopEnds,
        @Nullable Reservation reservation,
        Contribution contribution) {

    public static Instance empty(String key, String group, @Nullable Integer number) {
        return new Instance(
                key, group, number, Ranking.EMPTY, List.of(), null, 0, 0, List.of(), 0, null, Contribution.NONE);
    }

    public InstanceBuilder edit() {
        return InstanceBuilder.builder(this);
    }
}
