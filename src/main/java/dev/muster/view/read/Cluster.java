package dev.muster.view.read;

import dev.muster.output.Header;
import dev.muster.output.row.SourcesRow;
import org.jspecify.annotations.Nullable;

/**
 * What the output says about one cluster.
 *
 * @param header that of the record that holds {@code source}
 */
public record Cluster(
        String name, @Nullable Header header, @Nullable SourcesRow source, Rows rows) {
    /** Whether a record is of this cluster and no leftover of another epoch. */
    boolean owns(Header record) {
        return record.cluster().equals(name) && (header == null || header.epoch() == record.epoch());
    }
}
