package dev.muster.view.web;

import dev.muster.log.read.Rows;
import dev.muster.log.row.DeviceRow;
import dev.muster.log.row.NodeRow;
import dev.muster.log.row.ParentRow;
import dev.muster.log.row.RunRow;
import dev.muster.log.row.ViolationRow;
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
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a search finds. A name or id matches by any part. A state or note matches only from the start of a word, so that
 * "healthy" does not find the unhealthy. Letter case never matters. It serves one request.
 */
final class Search {
    /** Shorter text must be a whole word, or typing "o" would find every job that is ok. */
    private static final int SHORTEST_PREFIX = 3;

    private final String text;
    private final Pattern words;
    private final Rows rows;
    private final Instant now;

    /** Caches the regex result per phrase, since many rows share few distinct states and notes. */
    private final Map<String, Boolean> matchCache = new HashMap<>();

    Search(String typed, Rows rows, Instant now) {
        this.now = now;
        this.text = typed.strip().toLowerCase(Locale.ROOT);
        this.words = Pattern.compile("(?<![\\p{L}\\p{N}])" + Pattern.quote(text)
                + (text.length() < SHORTEST_PREFIX ? "(?![\\p{L}\\p{N}])" : ""));
        this.rows = rows;
    }

    /** Whether there is any text. Without one, everything is found. */
    boolean active() {
        return !text.isEmpty();
    }

    boolean finds(JobSummary job) {
        return names(job)
                || inWords(job.condition(), job.stats().outcome(), job.stats().type(), job.note());
    }

    boolean names(JobSummary job) {
        return inNames(job.title(), job.job());
    }

    boolean finds(NodeSummary node) {
        NodeRow details = node.details();
        return inNames(node.name(), node.node())
                || inWords(node.kind(), node.state())
                || (details != null && inWords(details.datacenter(), details.pool()));
    }

    boolean finds(JobOnNode cell) {
        return inWords(cell.standing(), cell.why());
    }

    boolean finds(ViolationRow episode) {
        return inNames(Episodes.subject(episode, rows), episode.node())
                || inWords(Episodes.summary(episode, rows), episode.rule(), episode.severity(), episode.state())
                || (Rows.open(episode) && inWords(Condition.ALERTING));
    }

    boolean finds(ParentRow parent) {
        return inNames(parent.namespace() + "/" + parent.parent()) || inWords(JobSummary.describe(parent));
    }

    boolean finds(DeviceRow device) {
        return inNames(device.device(), rows.nodeName(device.node()), device.job())
                || inWords(DeviceHealth.of(device, rows));
    }

    boolean finds(RunRow run) {
        return inNames(rows.jobName(RunSummary.job(run)), run.job(), run.parent(), run.task())
                || inWords(run.state(), RunSummary.note(run, now));
    }

    private boolean inNames(@Nullable String... names) {
        return Arrays.stream(names)
                .anyMatch(name -> name != null && name.toLowerCase(Locale.ROOT).contains(text));
    }

    private boolean inWords(@Nullable Object... phrases) {
        return Arrays.stream(phrases)
                .anyMatch(phrase -> phrase != null
                        && matchCache.computeIfAbsent(
                                phrase.toString(),
                                each -> words.matcher(each.toLowerCase(Locale.ROOT))
                                        .find()));
    }
}
