package dev.muster.log.row;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a job's definition decides about its rules. Each field is null unless it has something to say.
 *
 * @param required whether it marks itself as required
 * @param launcher whether it only launches others
 * @param scheduled whether it has a schedule that is enabled
 * @param unreported whether it is known only by its tasks
 * @param metaMatches the numbers of the overrides that ask for meta, and whose patterns its meta fits
 * @param groups by group and key, the job's own values that take the place of those in the settings
 * @param groupsOmitted whether those would make the row too large for Kafka
 */
@RecordBuilder
public record JobSettings(
        @Nullable Boolean required,
        @Nullable Boolean launcher,
        @Nullable Boolean scheduled,
        @Nullable Boolean unreported,
        @Nullable List<Integer> metaMatches,
        @Nullable Map<String, Map<String, String>> groups,
        @Nullable Boolean groupsOmitted) {

    public static final JobSettings NONE = JobSettingsBuilder.builder().build();
}
