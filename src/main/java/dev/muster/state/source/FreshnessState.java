package dev.muster.state.source;

import dev.muster.state.violation.Episode;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the freshness stage keeps across a restore.
 *
 * @param omitted the streams that were not being written at {@code asOf}
 * @param withheldMillis for how long alerts had been withheld
 * @param blindMillis how much of that counts toward {@code source-stale}
 * @param leases each source's at the watermark, the most recently renewed last
 * @param laterLeases those that the watermark has not reached, in clock order
 * @param overrides how many have a row in {@code rule-settings}
 */
@RecordBuilder
public record FreshnessState(
        @Nullable Long lastHeard,
        @Nullable Long asOf,
        long gaps,
        @Nullable Episode stale,
        @Nullable Episode atRisk,
        @Nullable List<String> omitted,
        long withheldMillis,
        long blindMillis,
        List<SourceLease> leases,
        List<SourceLease> laterLeases,
        int overrides) {

    public static final FreshnessState INITIAL = FreshnessStateBuilder.builder()
            .leases(List.of())
            .laterLeases(List.of())
            .build();
}
