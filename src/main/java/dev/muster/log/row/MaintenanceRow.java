package dev.muster.log.row;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One maintenance window on one service's group.
 *
 * @param from when it begins to count, which is never before Muster learned of it
 * @param causes the only causes of an outage that it excuses; null for any
 * @param silence whether the id is that of an Alertmanager silence
 */
@RecordBuilder
public record MaintenanceRow(
        String namespace,
        String job,
        String group,
        String id,
        Instant from,
        Instant until,
        @Nullable String reason,
        @Nullable List<String> causes,
        boolean silence)
        implements Row {
    public boolean covers(Instant time) {
        return !time.isBefore(from) && time.isBefore(until);
    }

    @Override
    public List<?> identity() {
        return List.of(namespace, job, group, id);
    }
}
