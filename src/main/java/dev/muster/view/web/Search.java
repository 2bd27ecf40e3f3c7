package dev.muster.view.web;

import static java.util.Objects.requireNonNullElse;

import dev.muster.log.read.Rows;
import dev.muster.log.row.DeviceRow;
import dev.muster.log.row.JobStatsRow;
import dev.muster.log.row.MaintenanceRow;
import dev.muster.log.row.NodeRow;
import dev.muster.log.row.ParentRow;
import dev.muster.log.row.RunRow;
import dev.muster.log.row.ViolationRow;
import dev.muster.state.cluster.JobId;
import dev.muster.state.cluster.UpdateStatus;
import dev.muster.view.Display;
import dev.muster.view.report.Condition;
import dev.muster.view.report.DeviceHealth;
import dev.muster.view.report.Episodes;
import dev.muster.view.report.JobOnNode;
import dev.muster.view.report.JobSummary;
import dev.muster.view.report.NodeSummary;
import dev.muster.view.report.RunSummary;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a search finds. It serves one request.
 *
 * <ul>
 *   <li>Every row is found by any part of the name or id of each job, node, task and device that it is about.
 *   <li>A state or note matches only from the start of a word, so that "healthy" does not find the unhealthy. How its
 *       words are joined does not matter, and letter case never does.
 *   <li>A count, such as {@code jobs:ok}, finds exactly what the overview counts under that state.
 * </ul>
 */
final class Search {
    /** Shorter text must be a whole word, or typing "o" would find every job that is ok. */
    private static final int SHORTEST_PREFIX = 3;

    private static final Pattern COUNT = Pattern.compile("(violations|jobs|nodes|devices):\\s*(.+)");
    private static final Pattern BETWEEN_WORDS =
            Pattern.compile("(?<=\\p{L})[-_\\s]+(?=\\p{L})|(?<=\\p{Ll})(?=\\p{Lu})");

    private final String text;
    private final @Nullable String counted;
    private final Pattern words;
    private final Rows rows;
    private final Instant now;

    /** Caches the regex result per phrase, since many rows share few distinct states and notes. */
    private final Map<String, Boolean> matchCache = new HashMap<>();

    Search(String typed, Rows rows, Instant now) {
        Matcher count = COUNT.matcher(typed.strip());
        this.counted = count.matches() ? count.group(1) : null;
        String wanted = counted == null ? typed.strip() : count.group(2);
        this.text = wanted.toLowerCase(Locale.ROOT);
        this.words = Pattern.compile(
                BETWEEN_WORDS
                        .splitAsStream(wanted)
                        .map(Pattern::quote)
                        .collect(Collectors.joining(
                                "[-_\\s]*",
                                "(?<![\\p{L}\\p{N}])",
                                text.length() < SHORTEST_PREFIX ? "(?![\\p{L}\\p{N}])" : "")),
                Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE);
        this.rows = rows;
        this.now = now;
    }

    /** Whether there is any text. Without one, everything is found. */
    boolean active() {
        return !text.isEmpty();
    }

    /** Whether it asks for the items of one of the overview's counts. */
    boolean byCount() {
        return counted != null;
    }

    boolean finds(JobSummary job) {
        if (byCount()) {
            return counts("jobs", job.condition());
        }
        JobStatsRow stats = job.stats();
        // Nearly every job's last deployment has succeeded, which would bury the jobs that have.
        boolean notable = stats.updateStatus() != UpdateStatus.ROLLED_FORWARD;
        return names(job)
                || inWords(job.condition(), stats.outcome(), stats.type(), job.note())
                || (notable && inWords(stats.updateStatus(), Display.deployment(stats)));
    }

    boolean names(JobSummary job) {
        return !byCount()
                && (inJob(job.namespace(), job.job())
                        || inJob(job.namespace(), job.stats().parent()));
    }

    boolean finds(NodeSummary node) {
        if (byCount()) {
            return counts("nodes", node.kind());
        }
        NodeRow details = node.details();
        return inNode(node.node())
                || inWords(node.kind(), node.state())
                || (details != null && inWords(details.datacenter(), details.pool()));
    }

    boolean finds(JobOnNode cell) {
        return !byCount() && inWords(cell.standing(), cell.why());
    }

    boolean finds(ViolationRow episode) {
        if (byCount()) {
            return counts("violations", Display.label(episode.rule()));
        }
        return inJob(episode.namespace(), episode.job())
                || inNode(episode.node())
                || inNames(Episodes.subject(episode, rows))
                || requireNonNullElse(episode.jobs(), List.<String>of()).stream()
                        .anyMatch(this::inNames)
                || requireNonNullElse(episode.nodes(), List.<String>of()).stream()
                        .anyMatch(this::inNode)
                || Episodes.unlistedNodes(episode, rows).anyMatch(this::inNode)
                || inWords(Episodes.summary(episode, rows), episode.rule(), episode.severity(), episode.state())
                || (Rows.open(episode) && inWords(Condition.ALERTING));
    }

    boolean finds(MaintenanceRow window) {
        return !byCount()
                && (inJob(window.namespace(), window.job())
                        || inNames(window.id())
                        || inWords("maintenance", window.reason()));
    }

    boolean finds(ParentRow parent) {
        return !byCount() && (inJob(parent.namespace(), parent.parent()) || inWords(JobSummary.describe(parent)));
    }

    boolean finds(DeviceRow device) {
        DeviceHealth health = DeviceHealth.of(device, rows);
        if (byCount()) {
            return counts("devices", health);
        }
        return inJob(device.namespace(), device.job())
                || inNode(device.node())
                || inNames(device.device(), device.task())
                || inWords(health);
    }

    boolean finds(RunRow run) {
        return !byCount()
                && (inJob(run.namespace(), run.job())
                        || inJob(run.namespace(), run.parent())
                        || inNode(run.node())
                        || inNames(run.task(), run.nodeName())
                        || inWords(run.state(), RunSummary.note(run, now)));
    }

    private boolean counts(String kind, Object state) {
        return kind.equals(counted) && words.matcher(state.toString()).matches();
    }

    private boolean inJob(@Nullable String namespace, @Nullable String job) {
        if (namespace == null || job == null) {
            return false;
        }
        JobId id = new JobId(namespace, job);
        return inNames(id.toString(), rows.jobName(id));
    }

    private boolean inNode(@Nullable String node) {
        return node != null && inNames(node, rows.nodeName(node));
    }

    private boolean inNames(@Nullable String... names) {
        return Arrays.stream(names)
                .anyMatch(name -> name != null && name.toLowerCase(Locale.ROOT).contains(text));
    }

    private boolean inWords(@Nullable Object... phrases) {
        return Arrays.stream(phrases)
                .anyMatch(phrase -> phrase != null
                        && matchCache.computeIfAbsent(
                                phrase.toString(), each -> words.matcher(each).find()));
    }
}
