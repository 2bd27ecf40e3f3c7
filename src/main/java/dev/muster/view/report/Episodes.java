package dev.muster.view.report;

import static java.util.Objects.requireNonNullElse;

import dev.muster.log.read.KnownNode;
import dev.muster.log.read.Rows;
import dev.muster.log.row.ClientStatusRow;
import dev.muster.log.row.JobStatsRow;
import dev.muster.log.row.ViolationRow;
import dev.muster.rules.Rules;
import dev.muster.rules.SummaryText;
import dev.muster.state.cluster.JobId;
import dev.muster.view.Display;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.stream.Stream;

/** Picks and orders violations. */
public final class Episodes {
    /** Severities are free text. These are the customary ones, the gravest first; any other ranks as a warning. */
    private static final List<String> SEVERITIES = List.of("critical", "page", "error", "warning", "info");

    private Episodes() {}

    /** The matching episodes, the latest first. An open one is matched and given as it is now, not as it fired. */
    public static Stream<ViolationRow> matching(Rows rows, Predicate<ViolationRow> wanted) {
        return rows.episodes().stream().map(rows::present).filter(wanted);
    }

    /** The matching open violations: the gravest first, then causes before their effects, then the latest. */
    public static List<ViolationRow> open(Rows rows, Predicate<ViolationRow> wanted) {
        return matching(rows, episode -> Rows.open(episode) && wanted.test(episode))
                .sorted(Comparator.comparingInt(Episodes::severityRank).thenComparingInt(Episodes::ruleRank))
                .toList();
    }

    private static int severityRank(ViolationRow episode) {
        int rank = SEVERITIES.indexOf(episode.severity().toLowerCase(Locale.ROOT));
        return rank < 0 ? SEVERITIES.indexOf("warning") : rank;
    }

    private static int ruleRank(ViolationRow episode) {
        return episode.rule() == null ? Integer.MAX_VALUE : Rules.rank(episode.rule());
    }

    /** Whether the job is the subject, or was on a node that went down. */
    public static boolean concerns(ViolationRow episode, JobId job) {
        return (job.namespace().equals(episode.namespace()) && job.job().equals(episode.job()))
                || (episode.jobs() != null && episode.jobs().contains(job.toString()));
    }

    /** Whether the subject is one of the parent's children. */
    public static boolean onChild(ViolationRow episode, JobId parent, Rows rows) {
        if (episode.job() == null || !parent.namespace().equals(episode.namespace())) {
            return false;
        }
        JobStatsRow job = rows.jobs().get(new JobId(parent.namespace(), episode.job()));
        return job != null && parent.job().equals(job.parent());
    }

    /** Whether the episode names the node, or leaves it out only because it is on too many. */
    public static boolean concerns(ViolationRow episode, KnownNode node, Rows rows) {
        return concerns(episode, node) || unlistedNodes(episode, rows).anyMatch(node.id()::equals);
    }

    /** An episode lists only the first of its nodes. While it is open, the others are where its job falls short. */
    public static Stream<String> unlistedNodes(ViolationRow episode, Rows rows) {
        JobId job = episode.subject().jobId();
        if (job == null
                || !Rows.open(episode)
                || episode.nodes() == null
                || episode.nodes().size() < SummaryText.LISTED) {
            return Stream.empty();
        }
        return rows.placements(job).stream()
                .filter(placed -> JobOnNode.trouble(placed, rows)
                        || (placed.reason() != null && placed.reason().outOfService()))
                .map(ClientStatusRow::node);
    }

    /** Whether the episode names the node. */
    public static boolean concerns(ViolationRow episode, KnownNode node) {
        List<String> nodes = requireNonNullElse(episode.nodes(), List.of());
        return node.id().equals(episode.node()) || nodes.contains(node.id()) || nodes.contains(node.name());
    }

    /** The summary with node ids replaced by names, which the stage that wrote it may not have known. */
    public static String summary(ViolationRow episode, Rows rows) {
        return Display.UUID
                .matcher(episode.summary())
                .replaceAll(id -> Matcher.quoteReplacement(rows.nodeName(id.group())));
    }

    /** What an episode is about, for people. */
    public static String subject(ViolationRow episode, Rows rows) {
        StringJoiner subject = new StringJoiner(" ").setEmptyValue("the source");
        if (episode.namespace() != null && episode.job() != null) {
            subject.add(rows.jobName(new JobId(episode.namespace(), episode.job())));
        }
        if (episode.group() != null) {
            subject.add("(" + episode.group() + ")");
        }
        if (episode.device() != null) {
            subject.add(episode.device());
        }
        if (episode.node() != null) {
            if (episode.job() != null || episode.device() != null) {
                subject.add("on");
            }
            subject.add(requireNonNullElse(episode.nodeName(), rows.nodeName(episode.node())));
        }
        return subject.toString();
    }
}
