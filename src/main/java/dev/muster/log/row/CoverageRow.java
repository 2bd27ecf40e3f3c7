package dev.muster.log.row;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a system or sysbatch job fares on the nodes where it is expected. Only the first four fields are in every record.
 *
 * @param noNodeFits whether it wants to run, but every known node is ruled out for it
 * @param groups of a system job: those that some node fits
 */
public record CoverageRow(
        String namespace,
        String job,
        int totalNodes,
        Map<String, Integer> byStatus,
        @Nullable Integer coveredNodes,
        @Nullable Boolean noNodeFits,
        @Nullable List<String> datacenters,
        @Nullable String pool,
        @Nullable Map<String, SystemGroupStats> groups)
        implements Row {
    @Override
    public List<?> identity() {
        return List.of(namespace, job);
    }
}
