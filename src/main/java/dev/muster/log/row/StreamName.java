package dev.muster.log.row;

import static java.util.Objects.requireNonNull;

import dev.muster.state.Labels;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The output streams. */
public enum StreamName {
    CLIENT_STATUS(ClientStatusRow.class, "namespace job node"),
    JOB_STATS(JobStatsRow.class, "namespace job"),
    SLA_VIOLATIONS(ViolationRow.class, "rule namespace job group node device since"),
    JOB_COVERAGE(CoverageRow.class, "namespace job"),
    RUNS(RunRow.class, "namespace job task"),
    PARENT_STATS(ParentRow.class, "namespace parent"),
    NODE_STATUS(NodeRow.class, "node"),
    NODE_SPECS(NodeSpecRow.class, "node"),
    DEVICE_STATS(DeviceRow.class, "node device"),
    DISRUPTION_DECISIONS(DecisionRow.class, "namespace job group request"),
    SOURCES(SourcesRow.class, ""),
    REJECTS(Reject.class, "source position"),
    JOURNAL(JournalRow.class, "kind"),
    SLA_STATS(SlaRow.class, "namespace job group day"),
    MAINTENANCE(MaintenanceRow.class, "namespace job group id"),
    RULE_STATES(RuleStateRow.class, "rule namespace job group node device"),
    RULE_SETTINGS(RuleSettingsRow.class, "layer");

    private static final IdentityHashMap<Class<?>, StreamName> BY_ROW_TYPE = new IdentityHashMap<>();

    static {
        for (StreamName stream : values()) {
            BY_ROW_TYPE.put(stream.rowType, stream);
        }
    }

    private final Class<? extends Row> rowType;

    @SuppressWarnings("ImmutableEnumChecker") // It is made by List.of.
    private final List<String> identifyingFields;

    StreamName(Class<? extends Row> rowType, String identifyingFields) {
        this.rowType = rowType;
        this.identifyingFields = identifyingFields.isEmpty() ? List.of() : List.of(identifyingFields.split(" "));
    }

    static StreamName of(Class<? extends Row> rowType) {
        return requireNonNull(BY_ROW_TYPE.get(rowType));
    }

    /** All but the journal, which holds input and not results, and which only a folder keeps. */
    public static Set<StreamName> results() {
        return EnumSet.complementOf(EnumSet.of(JOURNAL));
    }

    public Class<? extends Row> rowType() {
        return rowType;
    }

    public List<String> identifyingFields() {
        return identifyingFields;
    }

    /** Names the values of a {@link Row#identity}, leaving out those that are null. */
    public Map<String, String> identifying(List<?> identity) {
        Map<String, String> fields = new HashMap<>();
        for (int i = 0; i < identity.size(); i++) {
            if (identity.get(i) != null) {
                fields.put(identifyingFields.get(i), identity.get(i).toString());
            }
        }
        return fields;
    }

    /** Whether its rows record the past, and so are never removed. */
    public boolean history() {
        return this == RUNS || this == REJECTS || this == SLA_STATS;
    }

    /** Whether a lost row could silently make a view wrong. A lost {@code sources} row is noticed, and rewritten. */
    public boolean needsEveryRow() {
        return !history() && this != SOURCES;
    }

    @Override
    public String toString() {
        return Labels.kebab(this);
    }
}
