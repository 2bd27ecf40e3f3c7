package dev.muster.view.terminal;

import dev.muster.config.BadSetting;
import dev.muster.log.read.Cluster;
import dev.muster.log.read.Freshness;
import dev.muster.log.read.KnownNode;
import dev.muster.log.read.OutputReader;
import dev.muster.log.read.Past;
import dev.muster.log.read.RecentRuns;
import dev.muster.log.read.Snapshot;
import dev.muster.rules.QueueOrder;
import dev.muster.state.cluster.JobId;
import dev.muster.state.violation.Rule;
import dev.muster.view.OutputAccess;
import dev.muster.view.TerminalText;
import dev.muster.view.explain.Explanation;
import dev.muster.view.report.JobReport;
import dev.muster.view.report.Lookup;
import dev.muster.view.report.Lookup.Match;
import dev.muster.view.report.NodeReport;
import dev.muster.view.report.Overview;
import dev.muster.view.report.QueueReport;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Reads the output once, and prints what was asked for as tables or as JSON. */
public final class Status {
    /** Searches the {@code runs} stream. */
    private interface RunSearch {
        RecentRuns in(OutputReader reader) throws IOException;
    }

    private interface Runs {
        RecentRuns find(RunSearch search) throws IOException;
    }

    private final Runs stored;
    private final Screen screen;
    private final boolean json;
    private final Snapshot snapshot;
    /** The snapshot for name lookups. For a past time it can include jobs and nodes that have no row at that time. */
    private final Snapshot names;

    private final @Nullable Freshness ofPast;

    public Status(OutputAccess output, Duration staleAfter, Screen screen, boolean json) throws IOException {
        this.stored = search -> output.search(settings -> {
            try (OutputReader reader = OutputReader.open(settings, Set.of(), staleAfter)) {
                return search.in(reader);
            }
        });
        this.screen = screen;
        this.json = json;
        this.snapshot = output.read(OutputReader.STATE, staleAfter);
        this.names = snapshot;
        this.ofPast = null;
    }

    public Status(Past past, Screen screen, boolean json) throws IOException {
        OutputReader reader = past.reader();
        this.stored = search -> search.in(reader);
        this.screen = screen;
        this.json = json;
        this.snapshot = reader.read();
        this.names = past.names();
        this.ofPast = past.freshness(snapshot);
    }

    public void overview() {
        List<Overview> overviews = snapshot.clusters().stream()
                .map(cluster -> Overview.of(cluster, freshness(cluster)))
                .toList();
        if (json) {
            screen.json(Map.of("clusters", overviews));
            return;
        }
        for (int i = 0; i < overviews.size(); i++) {
            if (i > 0) {
                screen.line();
            }
            text(snapshot.clusters().get(i), overviews.get(i).freshness()).print(overviews.get(i));
        }
    }

    public void job(String name) throws IOException {
        List<Match<JobId>> known = Lookup.jobs(names, name);
        // A removed job is known only by its runs and episodes. What precedes the first slash is its namespace, or part
        // of its id.
        RecentRuns runs = stored.find(reader -> known.isEmpty()
                ? reader.allRunsMentioning(name, name.substring(name.indexOf('/') + 1))
                : reader.runsMentioning(only("job", name, known).value().job()));
        Match<JobId> job = only("job", name, known.isEmpty() ? Lookup.formerJobs(snapshot, runs, name) : known);
        Freshness fresh = freshness(job.cluster()).withRunsOf(job.cluster());
        show(job.cluster(), fresh, JobReport.of(job.cluster(), fresh, job.value(), runs), StatusText::print);
    }

    public void node(String name) throws IOException {
        List<Match<KnownNode>> found = Lookup.exactNodes(names).apply(name);
        RecentRuns runs;
        if (found.isEmpty()) {
            // The whole name of a node that only its runs still know wins over the start of another's.
            List<Match<KnownNode>> begun = Lookup.nodes(names, name);
            runs = stored.find(reader -> reader.allRunsMentioning(
                    name, begun.size() == 1 ? begun.get(0).id() : name));
            List<Match<KnownNode>> former = Lookup.formerNodes(snapshot, runs, name);
            found = former.isEmpty() ? begun : former;
        } else {
            String id = only("node", name, found).id();
            runs = stored.find(reader -> reader.runsMentioning(id));
        }
        Match<KnownNode> node = only("node", name, found);
        KnownNode known = node.cluster()
                .rows()
                .nodes()
                .getOrDefault(node.id(), new KnownNode(node.id(), node.value().name(), null));
        Freshness fresh = freshness(node.cluster()).withRunsOf(node.cluster());
        show(node.cluster(), fresh, NodeReport.of(node.cluster(), fresh, known, runs), StatusText::print);
    }

    public void queue(String name, QueueOrder order) {
        Match<String> queue = only("queue", name, Lookup.queues(names, name));
        Freshness fresh = freshness(queue.cluster());
        show(queue.cluster(), fresh, QueueReport.of(queue.cluster(), fresh, queue.value(), order), StatusText::print);
    }

    /** Prints why this rule, or else each, does or does not fire for a job. */
    public void explainJob(String name, @Nullable Rule rule) {
        Match<JobId> job = only("job", name, Lookup.jobs(snapshot, Explanation::jobsWithState, name));
        String title = "Job " + job.cluster().rows().jobName(job.value());
        explain(title, Explanation.ofJob(job.cluster(), freshness(job.cluster()), job.value()), rule, false);
    }

    public void explainNode(String name, @Nullable Rule rule) {
        Match<KnownNode> node = only("node", name, Lookup.nodes(snapshot, name));
        String title = "Node " + node.value().name();
        explain(title, Explanation.ofNode(node.cluster(), freshness(node.cluster()), node.value()), rule, true);
    }

    private void explain(String title, Explanation whole, @Nullable Rule rule, boolean ofNode) {
        Explanation asked = rule == null ? whole : whole.only(rule);
        if (json) {
            screen.json(asked);
        } else {
            new ExplainText(screen).print(title, asked, ofNode);
        }
    }

    private <R> void show(Cluster cluster, Freshness freshness, R report, BiConsumer<StatusText, R> print) {
        if (json) {
            screen.json(report);
        } else {
            print.accept(text(cluster, freshness), report);
        }
    }

    private StatusText text(Cluster cluster, Freshness freshness) {
        return new StatusText(screen, cluster, freshness, ofPast != null);
    }

    private Freshness freshness(Cluster cluster) {
        return ofPast != null ? ofPast : snapshot.freshness(cluster, Instant.now());
    }

    private <T> Match<T> only(String kind, String name, List<Match<T>> matches) {
        if (matches.size() == 1) {
            Match<T> match = matches.get(0);
            Cluster cluster = snapshot.clusters().stream()
                    .filter(each -> each.name().equals(match.cluster().name()))
                    .findFirst()
                    .orElseThrow();
            return new Match<>(cluster, match.value(), match.id());
        }
        // Stale data may be why nothing matches, so the message then gives its age.
        String age = snapshot.clusters().stream()
                .map(this::freshness)
                .filter(freshness -> matches.isEmpty() && !freshness.live())
                .map(freshness -> ". " + freshness.text())
                .findFirst()
                .orElse("");
        throw new BadSetting(TerminalText.safe(Lookup.complaint(kind, name, matches) + age));
    }
}
