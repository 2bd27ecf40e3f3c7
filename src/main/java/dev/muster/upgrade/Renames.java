package dev.muster.upgrade;

import dev.muster.serial.FormerNames;
import dev.muster.serial.RawValue;
import dev.muster.state.cluster.DeviceSample;
import dev.muster.state.cluster.Job;
import dev.muster.state.cluster.JobId;
import dev.muster.state.cluster.Node;
import dev.muster.state.coverage.CoverageCell;
import dev.muster.state.coverage.CoveredJob;
import dev.muster.state.coverage.Placement;
import dev.muster.state.coverage.Site;
import dev.muster.state.coverage.SystemJobEvent;
import dev.muster.state.job.Contribution;
import dev.muster.state.job.Instance;
import dev.muster.state.job.Presence;
import dev.muster.state.job.TaskRecord;
import dev.muster.state.node.NodeTally;
import dev.muster.state.parent.Child;
import dev.muster.state.parent.ParentTally;
import dev.muster.state.parent.SourceOutage;
import dev.muster.state.runtime.Progress;
import dev.muster.state.runtime.RowTally;
import dev.muster.state.runtime.WrittenRow;
import dev.muster.state.sla.SlaClock;
import dev.muster.state.sla.SlaTally;
import dev.muster.state.source.FreshnessState;
import dev.muster.state.source.KafkaProgress;
import dev.muster.state.source.NodeDrain;
import dev.muster.state.source.NodeName;
import dev.muster.state.violation.AlertState;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The types, fields and constants that have changed their names since a release stored them, or are gone. */
public final class Renames implements FormerNames {
    /** Releases 0.1.0 and 0.2.0 had all stored types in this package. A savepoint names only a state's top-level type. */
    private static final String FLAT_PACKAGE = "dev.muster.state.";

    private static final Map<String, Class<?>> TYPES = types();

    private record Member(Class<?> type, String storedName) {}

    private static final Map<Member, String> MEMBERS = Map.ofEntries(
            Map.entry(new Member(Contribution.class, "spots"), "locations"),
            Map.entry(new Member(Instance.class, "share"), "contribution"),
            Map.entry(new Member(Presence.class, "active"), DROPPED),
            Map.entry(new Member(Progress.class, "waiting"), DROPPED),
            Map.entry(new Member(SlaClock.class, "leases"), DROPPED),
            Map.entry(new Member(SourceOutage.class, "blind"), DROPPED),
            Map.entry(new Member(SourceOutage.class, "gaps"), DROPPED),
            Map.entry(new Member(SystemJobEvent.Kind.class, "INHERITANCE"), "MIGRATED"),
            Map.entry(new Member(SystemJobEvent.Kind.class, "REFRESH"), "MIGRATED"));

    private static Map<String, Class<?>> types() {
        Map<String, Class<?>> types = new HashMap<>();
        Stream.of(
                        AlertState.class,
                        Child.class,
                        CoverageCell.class,
                        CoveredJob.class,
                        DeviceSample.class,
                        FreshnessState.class,
                        Job.class,
                        JobId.class,
                        KafkaProgress.class,
                        Node.class,
                        NodeDrain.class,
                        NodeName.class,
                        NodeTally.class,
                        ParentTally.class,
                        Placement.class,
                        Presence.class,
                        Progress.class,
                        RowTally.class,
                        Site.class,
                        SlaClock.class,
                        SlaTally.class,
                        TaskRecord.class,
                        WrittenRow.class)
                .forEach(moved -> types.put(FLAT_PACKAGE + moved.getSimpleName(), moved));
        // JobMigration and EventMigration convert these, and store the result under other state names.
        Stream.of(
                        "JobTally",
                        "Instance",
                        "CoverageEvent",
                        "NodeEvent",
                        "ParentEvent",
                        "ScheduleEvent",
                        "SlaEvent",
                        "SystemJobEvent")
                .forEach(name -> types.put(FLAT_PACKAGE + name, RawValue.class));
        types.put(FLAT_PACKAGE + "Sight", SourceOutage.class);
        return Map.copyOf(types);
    }

    @Override
    public @Nullable Class<?> type(String storedName) {
        return TYPES.get(storedName);
    }

    @Override
    public String member(Class<?> type, String storedName) {
        return MEMBERS.getOrDefault(new Member(type, storedName), storedName);
    }
}
