package dev.muster.upgrade;

import static java.util.Objects.requireNonNull;

import dev.muster.log.row.StreamName;
import dev.muster.rules.RuleContext;
import dev.muster.rules.coverage.CoverageLogic;
import dev.muster.rules.coverage.CoverageTables;
import dev.muster.runtime.MiniBatchOperator.LogicFactory;
import dev.muster.runtime.StageMigration;
import dev.muster.serial.RawValue;
import dev.muster.state.Due;
import dev.muster.state.cluster.JobId;
import dev.muster.state.coverage.CoverageCell;
import dev.muster.state.coverage.CoveredJob;
import dev.muster.state.coverage.Site;
import dev.muster.state.coverage.SystemJobEvent;
import dev.muster.state.coverage.SystemJobEventBuilder;
import dev.muster.state.job.Presence;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.flink.api.common.state.KeyedStateStore;
import org.apache.flink.runtime.state.KeyedStateBackend;
import org.jspecify.annotations.Nullable;

/** Migrates {@code by-system-job}, and receives there what {@link CoverageMigration} sends. */
public final class SystemJobMigration implements StageMigration<SystemJobEvent> {
    private static final long serialVersionUID = 1L;
    private static final List<StreamName> STREAMS =
            List.of(StreamName.CLIENT_STATUS, StreamName.JOB_COVERAGE, StreamName.SLA_VIOLATIONS);

    /**
     * The content of a {@link SystemJobEvent.Kind#MIGRATED} event. Release 0.2.0 had these fields in the event itself.
     *
     * @param inheritance null to have the job judged under the present rules
     * @param lastRemoval the last {@code seq} of the rows that {@code coverage} has given up
     */
    record Message(
            @Nullable Inheritance inheritance, @Nullable List<Site> sites, long lastRemoval) {
        SystemJobEvent toEvent(JobId job, long clock) {
            return SystemJobEventBuilder.builder()
                    .clock(clock)
                    .job(job)
                    .kind(SystemJobEvent.Kind.MIGRATED)
                    .migrated(RawValue.of(Message.class, this).toBytes())
                    .build();
        }
    }

    /**
     * What release 0.1.0 stored of one job. All of it is by node.
     *
     * @param job null if it had ceased to be a system job
     */
    record Inheritance(
            @Nullable CoveredJob job,
            Map<String, Presence> presences,
            Map<String, CoverageCell> cells,
            List<Due> deadlines) {}

    @Override
    public LogicFactory<SystemJobEvent> restore(
            KeyedStateBackend<String> backend, KeyedStateStore store, LogicFactory<SystemJobEvent> logic) {
        Function<RawValue, SystemJobEvent> events = RawValue.reader(SystemJobEvent.class);
        Function<RawValue, Message> messages = RawValue.reader(Message.class);
        EventMigration.move(new FormerState(backend, store), SystemJobEvent.class, stored -> {
            SystemJobEvent event = events.apply(stored);
            return event.kind() == SystemJobEvent.Kind.MIGRATED
                    ? messages.apply(stored).toEvent(event.job(), event.clock())
                    : event;
        });
        return logic;
    }

    /** See {@link CoverageLogic.Importer}. */
    public static boolean adopt(byte[] migrated, CoverageTables tables, RuleContext context) {
        Message message = RawValue.reader(Message.class).apply(RawValue.fromBytes(migrated));
        Inheritance inheritance = message.inheritance();
        if (inheritance == null) {
            return true;
        }
        tables.job().set(inheritance.job());
        requireNonNull(message.sites()).forEach(site -> tables.sites().set(site.node(), site));
        inheritance.presences().forEach(tables.presences()::set);
        inheritance.cells().forEach(tables.cells()::set);
        inheritance.deadlines().forEach(due -> tables.deadlines().add(due.time(), due.kind(), due.id()));
        STREAMS.forEach(streamName -> context.takeOver(streamName, message.lastRemoval()));
        return false;
    }
}
