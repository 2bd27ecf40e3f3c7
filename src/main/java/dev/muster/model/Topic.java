package dev.muster.model;

import dev.muster.state.Labels;
import java.util.List;

/** The output streams. */
public enum Topic {
    CLIENT_STATUS(ClientStatusRow.class, "namespace job node"),
    JOB_STATS(JobStatsRow.class, "namespace job"),
    SLA_VIOLATIONS(ViolationRow.class, "rule namespace job group node device since"),
    JOB_COVERAGE(CoverageRow.class, "namespace job"),
    RUNS(RunRow.class, "namespace job task"),
    PARENT_STATS(ParentRow.class, "namespace parent"),
    NODE_STATUS(NodeRow.class, "node"),
    DEVICE_STATS(DeviceRow.class, "node device"),
    DISRUPTION_DECISIONS(DecisionRow.class, "namespace job group request"),
    SOURCES(SourcesRow.class, ""),
    REJECTS(Reject.class, "source position");

    private final Class<? extends Row> rowType;
    private final String identifyingFields;

    Topic(Class<? extends Row> rowType, String identifyingFields) {
        this.rowType = rowType;
        this.identifyingFields = identifyingFields;
    }

    public Class<? extends Row> rowType() {
        return rowType;
    }

    public List<String> identifyingFields() {
        return identifyingFields.isEmpty() ? List.of() : List.of(identifyingFields.split(" "));
    }

    /** Whether its rows record the past, and so are never removed. */
    public boolean history() {
        return this == RUNS || this == REJECTS;
    }

    @Override
    public String toString() {
        return Labels.kebab(this);
    }
}
