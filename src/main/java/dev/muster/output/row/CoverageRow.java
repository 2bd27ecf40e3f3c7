package dev.muster.output.row;

import java.util.List;
import java.util.Map;

/** How a system or sysbatch job fares on the nodes where it is expected. */
public record CoverageRow(String namespace, String job, int totalNodes, Map<String, Integer> byStatus) implements Row {
    @Override
    public StreamName streamName() {
        return StreamName.JOB_COVERAGE;
    }

    @Override
    public List<?> identity() {
        return List.of(namespace, job);
    }
}
