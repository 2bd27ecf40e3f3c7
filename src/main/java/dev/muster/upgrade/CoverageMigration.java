package dev.muster.upgrade;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.rules.DeadlineQueue;
import dev.muster.rules.RuleContext;
import dev.muster.rules.Store;
import dev.muster.rules.coverage.Sites;
import dev.muster.runtime.MiniBatchOperator.LogicFactory;
import dev.muster.runtime.StageMigration;
import dev.muster.serial.CompactType;
import dev.muster.serial.RawValue;
import dev.muster.state.Due;
import dev.muster.state.cluster.JobId;
import dev.muster.state.cluster.Node;
import dev.muster.state.cluster.UpdatePhase;
import dev.muster.state.coverage.CoverageCell;
import dev.muster.state.coverage.CoverageEvent;
import dev.muster.state.coverage.CoverageEventBuilder;
import dev.muster.state.coverage.CoveredJob;
import dev.muster.state.coverage.Placement;
import dev.muster.state.coverage.PlacementBuilder;
import dev.muster.state.coverage.Site;
import dev.muster.state.coverage.SystemJobEvent;
import dev.muster.state.coverage.SystemJobEventBuilder;
import dev.muster.state.job.Presence;
import dev.muster.upgrade.SystemJobMigration.Inheritance;
import dev.muster.upgrade.SystemJobMigration.Message;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.flink.api.common.state.KeyedStateStore;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.runtime.state.KeyedStateBackend;
import org.jspecify.annotations.Nullable;

/**
 * Migrates {@code coverage}. Release 0.1.0 judged all system and sysbatch jobs there, under the stage's one key. Flink
 * cannot move state between operators, so this sends each job's part to {@code by-system-job}, as events.
 */
public final class CoverageMigration implements StageMigration<CoverageEvent> {
    private static final long serialVersionUID = 1L;

    /** Holds the presences that waited in this stage's buffer, from the restore until they are sent on. */
    private static final String WAITING = "waiting-presences";

    /** The fields of a stored event that {@link CoverageEvent} no longer has: a job's presence on a node. */
    record EventFields(@Nullable String nodeId, @Nullable Presence presence) {}

    /** The parts of a stored key, which is the length of the node's id, a hash sign, that id and the job's key. */
    private record CellKey(String node, String job) {
        static CellKey parse(String key) {
            int start = key.indexOf('#') + 1;
            int end = start + Integer.parseInt(key.substring(0, start - 1));
            return new CellKey(key.substring(start, end), key.substring(end));
        }
    }

    @Override
    public LogicFactory<CoverageEvent> restore(
            KeyedStateBackend<String> backend, KeyedStateStore store, LogicFactory<CoverageEvent> logic) {
        FormerState former = new FormerState(backend, store);
        moveEvents(former);
        if (former.keysIn("jobs", "presences", "agenda", WAITING).isEmpty()) {
            return logic;
        }
        return (state, policy) -> new MigratingLogic<>(
                logic.create(state, policy), context -> former.edit(stored -> handOver(former, stored, context)));
    }

    private static void moveEvents(FormerState former) {
        Function<RawValue, CoverageEvent> events = RawValue.reader(CoverageEvent.class);
        Function<RawValue, EventFields> formerFields = RawValue.reader(EventFields.class);
        EventMigration.move(former, CoverageEvent.class, stored -> {
            CoverageEvent event = events.apply(stored);
            EventFields fields = formerFields.apply(stored);
            if (fields.presence() == null) {
                return event.placement() == null
                        ? event
                        : CoverageEventBuilder.builder(event)
                                .placement(withPhase(event.placement()))
                                .build();
            }
            waiting(former)
                    .add(SystemJobEventBuilder.builder()
                            .clock(event.clock())
                            .job(requireNonNull(event.job()))
                            .kind(SystemJobEvent.Kind.PRESENCE)
                            .nodeId(fields.nodeId())
                            .presence(fields.presence())
                            .build());
            return null;
        });
    }

    private static ListState<SystemJobEvent> waiting(FormerState former) {
        return former.store().getListState(new ListStateDescriptor<>(WAITING, CompactType.of(SystemJobEvent.class)));
    }

    /** Defaults the update phase, which release 0.1.0 did not store. */
    private static Placement withPhase(Placement stored) {
        return PlacementBuilder.builder(stored)
                .phase(requireNonNullElse(stored.phase(), UpdatePhase.NONE))
                .build();
    }

    private static void handOver(FormerState former, Store state, RuleContext context) throws Exception {
        Collection<Node> nodes =
                state.table("nodes", String.class, Node.class).all().values();
        Store.Table<String, Placement> placements = state.table("placements", String.class, Placement.class);
        long lastSeq = context.giveUpRows();
        takeByJob(state).forEach((key, inheritance) -> {
            JobId id = JobId.ofKey(key);
            Placement placement =
                    inheritance.job() == null ? null : inheritance.job().placement();
            placements.set(key, placement);
            List<Site> sites = placement == null ? List.of() : Sites.of(placement, nodes, Map.of());
            // Clock time 0 sorts it before whatever by-job has sent to the job's key since the restore.
            context.send(new Message(inheritance, sites, lastSeq).toEvent(id, 0));
            context.send(new Message(null, null, 0).toEvent(id, context.now()));
        });
        if (!former.keysIn(WAITING).isEmpty()) {
            waiting(former).get().forEach(context::send);
            waiting(former).clear();
        }
    }

    /** Empties the former states, and gives their entries by the job's key. */
    private static Map<String, Inheritance> takeByJob(Store state) {
        Map<String, Inheritance> byJob = new TreeMap<>();
        take(state.table("jobs", String.class, CoveredJob.class))
                .forEach((key, job) -> byJob.put(
                        key,
                        inheritance(
                                job.edit().placement(withPhase(job.placement())).build())));
        Function<CellKey, Inheritance> of = key -> byJob.computeIfAbsent(key.job(), unused -> inheritance(null));
        take(state.table("presences", String.class, Presence.class)).forEach((stored, presence) -> {
            CellKey key = CellKey.parse(stored);
            of.apply(key).presences().put(key.node(), presence);
        });
        take(state.table("cells", String.class, CoverageCell.class)).forEach((stored, cell) -> {
            CellKey key = CellKey.parse(stored);
            of.apply(key).cells().put(key.node(), cell);
        });
        DeadlineQueue deadlines = new DeadlineQueue(state);
        for (Due due = deadlines.poll(RuleContext.NEVER); due != null; due = deadlines.poll(RuleContext.NEVER)) {
            CellKey key = CellKey.parse(due.id());
            of.apply(key).deadlines().add(new Due(due.time(), due.kind(), key.node()));
        }
        return byJob;
    }

    private static Inheritance inheritance(@Nullable CoveredJob job) {
        return new Inheritance(job, new HashMap<>(), new HashMap<>(), new ArrayList<>());
    }

    private static <V> Map<String, V> take(Store.Table<String, V> table) {
        Map<String, V> entries = table.all();
        table.clear();
        return entries;
    }
}
