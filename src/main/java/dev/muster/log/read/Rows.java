package dev.muster.log.read;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.log.OutputRecord;
import dev.muster.log.row.ClientStatusRow;
import dev.muster.log.row.CoverageRow;
import dev.muster.log.row.DeviceRow;
import dev.muster.log.row.JobStatsRow;
import dev.muster.log.row.MaintenanceRow;
import dev.muster.log.row.NodeRow;
import dev.muster.log.row.NodeSpecRow;
import dev.muster.log.row.ParentRow;
import dev.muster.log.row.Row;
import dev.muster.log.row.RuleSettingsRow;
import dev.muster.log.row.RuleStateRow;
import dev.muster.log.row.StreamName;
import dev.muster.log.row.ViolationRow;
import dev.muster.log.row.ViolationRowBuilder;
import dev.muster.rules.SummaryText;
import dev.muster.state.cluster.JobId;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One cluster's current rows, indexed. Nothing changes them once they are built. */
public final class Rows {
    private final Map<JobId, CoverageRow> coverage = new HashMap<>();
    private final Map<JobId, ParentRow> parents = new HashMap<>();
    private final Map<String, List<DeviceRow>> devices = new HashMap<>();
    private final Map<String, KnownNode> nodes = new HashMap<>();
    private final Map<String, NodeSpecRow> specs = new HashMap<>();
    private final List<ViolationRow> episodes = new ArrayList<>();
    private final Map<List<?>, RuleStateRow> ruleStates = new HashMap<>();
    private final Map<String, RuleSettingsRow> settings = new HashMap<>();
    private final List<MaintenanceRow> windows = new ArrayList<>();
    private final Content content;
    private final Map<JobId, KnownJob> jobs;
    private final JobIndex placements;

    /** A cluster's rows: those of the two large streams as their indexes, and of the others the parsed and the rest. */
    record Content(Map<StreamName, JobIndex> indexes, List<OutputRecord> records, List<DeferredRows> deferred) {
        Content() {
            this(new EnumMap<>(StreamName.class), new ArrayList<>(), new ArrayList<>());
        }
    }

    Rows(Content content) {
        this.content = content;
        jobs = content.indexes
                .getOrDefault(StreamName.JOB_STATS, JobIndex.EMPTY)
                .jobs();
        placements = content.indexes.getOrDefault(StreamName.CLIENT_STATUS, JobIndex.EMPTY);
        content.deferred.forEach(rows -> rows.slots().mapToObj(rows::row).forEach(this::index));
        content.records.forEach(record -> index(requireNonNull(record.row())));
        // Some schedulers report no nodes, so theirs are known only by what runs on them.
        placements.nodes().filter(id -> !named(id)).forEach(id -> {
            for (Iterator<ClientStatusRow> placed = placements.placementsOn(id).iterator();
                    !named(id) && placed.hasNext(); ) {
                learn(id, placed.next().nodeName());
            }
        });
        devices.forEach((id, held) -> held.forEach(row -> learn(id, row.nodeName())));
        dropSuperseded();
        windows.sort(Comparator.comparing(MaintenanceRow::from)
                .thenComparing(window -> window.identity().toString()));
    }

    private void index(Row row) {
        if (row instanceof CoverageRow covered) {
            coverage.put(new JobId(covered.namespace(), covered.job()), covered);
        } else if (row instanceof ParentRow parent) {
            parents.put(new JobId(parent.namespace(), parent.parent()), parent);
        } else if (row instanceof NodeRow node) {
            nodes.put(node.node(), new KnownNode(node.node(), requireNonNullElse(node.name(), node.node()), node));
        } else if (row instanceof NodeSpecRow spec) {
            specs.put(spec.node(), spec);
        } else if (row instanceof DeviceRow device) {
            devices.computeIfAbsent(device.node(), unused -> new ArrayList<>()).add(device);
        } else if (row instanceof ViolationRow episode) {
            episodes.add(episode);
        } else if (row instanceof RuleStateRow state && state.rule() != null && state.state() != null) {
            ruleStates.put(state.identity(), state);
        } else if (row instanceof RuleSettingsRow layer) {
            settings.put(layer.layer(), layer);
        } else if (row instanceof MaintenanceRow window) {
            windows.add(window);
        }
    }

    private boolean named(String id) {
        return !nodeName(id).equals(id);
    }

    private void learn(String id, @Nullable String name) {
        KnownNode known = nodes.get(id);
        if (known == null || (name != null && known.name().equals(id))) {
            nodes.put(id, new KnownNode(id, requireNonNullElse(name, id), known == null ? null : known.row()));
        }
    }

    /** Drops an open episode if a later one has the same rule and subject: a crash can lose a resolution. */
    private void dropSuperseded() {
        episodes.sort(Comparator.comparing(ViolationRow::since).reversed().thenComparing(ViolationRow::summary));
        Set<List<?>> seen = new HashSet<>();
        List<ViolationRow> kept = new ArrayList<>();
        for (ViolationRow each : episodes) {
            boolean latest = seen.add(each.ruleAndSubject());
            // Rules that this version does not know all read as null, and cannot be told apart.
            if (latest || !open(each) || each.rule() == null) {
                kept.add(each);
            }
        }
        episodes.clear();
        episodes.addAll(kept);
    }

    public static JobId id(JobStatsRow job) {
        return new JobId(job.namespace(), job.job());
    }

    public static JobId id(ClientStatusRow placed) {
        return new JobId(placed.namespace(), placed.job());
    }

    public static boolean open(ViolationRow episode) {
        return episode.state() != ViolationRow.State.RESOLVED;
    }

    /** The clock time of the newest of their records. */
    @Nullable
    Instant newest() {
        return Stream.of(
                        content.indexes.values().stream().flatMap(JobIndex::times),
                        content.records.stream().map(record -> record.header().time()),
                        content.deferred.stream().flatMap(DeferredRows::times))
                .flatMap(times -> times)
                .max(Comparator.naturalOrder())
                .orElse(null);
    }

    /** Going through all its values may parse them, which {@link #knownJobs} spares. */
    public Map<JobId, JobStatsRow> jobs() {
        return new MapView<>(jobs, job -> job.row().get());
    }

    public Map<JobId, KnownJob> knownJobs() {
        return jobs;
    }

    public Map<JobId, CoverageRow> coverage() {
        return Collections.unmodifiableMap(coverage);
    }

    public Map<JobId, ParentRow> parents() {
        return Collections.unmodifiableMap(parents);
    }

    public Map<String, KnownNode> nodes() {
        return Collections.unmodifiableMap(nodes);
    }

    public Map<String, NodeSpecRow> specs() {
        return Collections.unmodifiableMap(specs);
    }

    public List<ClientStatusRow> placements(JobId job) {
        return placements.placements(job).toList();
    }

    public List<ClientStatusRow> placementsOn(String node) {
        return placements.placementsOn(node).toList();
    }

    public List<DeviceRow> devicesOn(String node) {
        return Collections.unmodifiableList(devices.getOrDefault(node, List.of()));
    }

    /** The open and the resolved episodes, the latest first. */
    public List<ViolationRow> episodes() {
        return Collections.unmodifiableList(episodes);
    }

    /** An open episode with its present summary and figures. If it has resolved or they are unknown, it is as it fired. */
    public ViolationRow present(ViolationRow episode) {
        RuleStateRow state = open(episode) ? ruleStates.get(episode.ruleAndSubject()) : null;
        if (state == null || !episode.firedAt().equals(state.firedAt())) {
            return episode;
        }
        if (state.summary() != null) {
            return episode.with(state);
        }
        return state.until() == null
                ? episode
                : ViolationRowBuilder.builder(episode)
                        .summary("Over since " + SummaryText.time(state.until()) + ". When it fired: "
                                + episode.summary())
                        .build();
    }

    /** The rules that are excused, waiting or firing, in no order. See {@link Cluster#rulesDoubt} for when some lack. */
    public Collection<RuleStateRow> ruleStates() {
        return Collections.unmodifiableCollection(ruleStates.values());
    }

    /** The settings that the job runs with, by the name of their layer. */
    public Map<String, RuleSettingsRow> settings() {
        return Collections.unmodifiableMap(settings);
    }

    /** The maintenance windows, a row for each group, the earliest first. */
    public List<MaintenanceRow> windows() {
        return Collections.unmodifiableList(windows);
    }

    public List<MaintenanceRow> windows(JobId job) {
        return windows.stream()
                .filter(window -> job.equals(new JobId(window.namespace(), window.job())))
                .toList();
    }

    /** What people call a node. */
    public String nodeName(String id) {
        KnownNode node = nodes.get(id);
        return node == null ? id : node.name();
    }

    /** What people call a job, with its namespace. */
    public String jobName(JobId id) {
        KnownJob job = jobs.get(id);
        return job == null || job.name() == null ? id.toString() : id.namespace() + "/" + job.name();
    }
}
