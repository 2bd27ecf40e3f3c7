package dev.muster.log.read;

import dev.muster.log.RecordCodec;
import dev.muster.log.RecordLine;
import dev.muster.log.row.JobStatsRow;
import dev.muster.state.Labels;
import dev.muster.state.cluster.JobId;
import dev.muster.state.cluster.JobType;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The fields by which views pick jobs. Most jobs are children that have ended, whose rows few questions need.
 *
 * @param type null if this version does not know it
 * @param row parses the whole row, unless that has been done
 */
public record KnownJob(
        JobId id,
        @Nullable String name,
        @Nullable JobType type,
        @Nullable String parent,
        Supplier<JobStatsRow> row) {
    private static final RecordLine.Field NAME = new RecordLine.Field("name");
    private static final RecordLine.Field TYPE = new RecordLine.Field("type");
    private static final RecordLine.Field PARENT = new RecordLine.Field("parent");

    /** Every release has written it after those. */
    private static final RecordLine.Field SPEC_VERSION = new RecordLine.Field("specVersion");

    static KnownJob of(JobStatsRow row) {
        return new KnownJob(Rows.id(row), row.name(), row.type(), row.parent(), () -> row);
    }

    static KnownJob of(RecordLine intact, Supplier<JobStatsRow> row) {
        RecordLine line = intact.upTo(SPEC_VERSION);
        List<String> identity = RecordCodec.identity(line.key());
        String type = line.text(TYPE);
        return new KnownJob(
                new JobId(identity.get(0), identity.get(1)),
                line.text(NAME),
                type == null ? null : Labels.parse(JobType.class, type).orElse(null),
                line.text(PARENT),
                row);
    }
}
