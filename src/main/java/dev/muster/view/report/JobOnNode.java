package dev.muster.view.report;

import static java.util.Objects.requireNonNullElse;

import dev.muster.log.read.KnownNode;
import dev.muster.log.read.Rows;
import dev.muster.log.row.ClientStatus;
import dev.muster.log.row.ClientStatusRow;
import dev.muster.log.row.CoverageRow;
import dev.muster.log.row.JobStatsRow;
import dev.muster.rules.ClientStatusRule;
import dev.muster.rules.TextOrder;
import dev.muster.state.cluster.JobId;
import dev.muster.state.cluster.JobType;
import dev.muster.view.Display;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One job on one node, with the names that people know them by.
 *
 * @param reason that of its row, or {@code other-datacenter}, where it has no row
 * @param unmet the constraint or requirement that rules the node out
 * @param message why it is down or not placed there, in the scheduler's words
 * @param idle whether it runs there but nothing serves, as when its health check fails
 * @param trouble whether the job is expected there, and does not cover the node
 */
public record JobOnNode(
        String namespace,
        String job,
        String title,
        String node,
        String nodeName,
        String status,
        boolean expected,
        @Nullable String reason,
        @Nullable String unmet,
        @Nullable String message,
        @Nullable Instant nextTry,
        @Nullable ClientStatus uiStatus,
        Map<String, Integer> serving,
        boolean idle,
        boolean trouble) {
    private static final Comparator<JobOnNode> WORST_FIRST = Comparator.comparing((JobOnNode each) -> !each.trouble)
            .thenComparing(each -> !each.expected)
            .thenComparing(JobOnNode::title, TextOrder.CODE_POINTS)
            .thenComparing(JobOnNode::nodeName, TextOrder.CODE_POINTS)
            .thenComparing(JobOnNode::node);

    public static JobOnNode of(ClientStatusRow row, Rows rows) {
        return new JobOnNode(
                row.namespace(),
                row.job(),
                rows.jobName(Rows.id(row)),
                row.node(),
                rows.nodeName(row.node()),
                Display.label(row.status()),
                row.expected(),
                Objects.toString(row.reason(), null),
                row.unmet(),
                row.message(),
                row.nextTry(),
                row.uiStatus(),
                row.serving(),
                idle(row, rows),
                trouble(row, rows));
    }

    /** The job on a node outside its datacenters, if this is one. The output has no row for such a pair. */
    public static Optional<JobOnNode> outside(JobId job, String node, Rows rows) {
        CoverageRow coverage = rows.coverage().get(job);
        KnownNode known = rows.nodes().get(node);
        if (coverage == null || coverage.datacenters() == null || known == null || known.row() == null) {
            return Optional.empty();
        }
        String datacenter = requireNonNullElse(known.row().datacenter(), "");
        if (ClientStatusRule.inDatacenters(coverage.datacenters(), datacenter)) {
            return Optional.empty();
        }
        return Optional.of(new JobOnNode(
                job.namespace(),
                job.job(),
                rows.jobName(job),
                node,
                known.name(),
                ClientStatus.NOT_SCHEDULED.toString(),
                false,
                "other-datacenter",
                (datacenter.isEmpty() ? "none" : datacenter) + ", wants " + String.join(" or ", coverage.datacenters()),
                null,
                null,
                null,
                Map.of(),
                false,
                false));
    }

    /** A job on each node that it has a row for or is kept off by its datacenters, the worst first. */
    public static List<JobOnNode> ofJob(JobId job, Rows rows) {
        return listed(rows.placements(job), rows.nodes().keySet().stream().map(node -> outside(job, node, rows)), rows);
    }

    /** The same for each job on one node. */
    static List<JobOnNode> onNode(String node, Rows rows) {
        return listed(
                rows.placementsOn(node), rows.coverage().keySet().stream().map(job -> outside(job, node, rows)), rows);
    }

    private static List<JobOnNode> listed(
            List<ClientStatusRow> placed, Stream<Optional<JobOnNode>> outside, Rows rows) {
        // The streams are not written atomically, so after a datacenter change a pair can be in both inputs. The row
        // wins.
        Map<List<String>, JobOnNode> pairs = new HashMap<>();
        Stream.concat(placed.stream().map(row -> of(row, rows)), outside.flatMap(Optional::stream))
                .forEach(each -> pairs.putIfAbsent(List.of(each.namespace, each.job, each.node), each));
        return pairs.values().stream().sorted(WORST_FIRST).toList();
    }

    /** Its state in one phrase, under which the views count it. */
    public String standing() {
        return !expected ? "not expected" : idle ? "not serving" : Display.clientStatus(status);
    }

    /** The reason, with the constraint or requirement behind it, and the scheduler's own words. */
    public @Nullable String why() {
        String why = Stream.of(
                        reason == null || unmet == null ? reason : reason + " " + unmet,
                        message,
                        Display.nextTry(nextTry))
                .filter(Objects::nonNull)
                .collect(Collectors.joining(", "));
        return why.isEmpty() ? null : why;
    }

    public static boolean trouble(ClientStatusRow row, Rows rows) {
        return row.expected() && (idle(row, rows) || !JobSummary.covers(type(row, rows), Display.label(row.status())));
    }

    static boolean idle(ClientStatusRow row, Rows rows) {
        if (row.covered() != null) {
            return row.status() == ClientStatus.RUNNING && !row.covered();
        }
        JobType type = type(row, rows);
        return row.status() == ClientStatus.RUNNING
                && (type == JobType.SERVICE || type == JobType.SYSTEM)
                && row.serving().values().stream().allMatch(count -> count == 0);
    }

    private static @Nullable JobType type(ClientStatusRow row, Rows rows) {
        JobStatsRow job = rows.jobs().get(Rows.id(row));
        return job == null ? null : job.type();
    }
}
