package dev.muster.view.explain;

import static java.util.Comparator.comparing;

import dev.muster.log.read.Cluster;
import dev.muster.log.read.Freshness;
import dev.muster.log.read.KnownNode;
import dev.muster.log.read.Rows;
import dev.muster.log.row.ClientStatusRow;
import dev.muster.log.row.JobStatsRow;
import dev.muster.rules.Rules;
import dev.muster.rules.SummaryText;
import dev.muster.rules.TextOrder;
import dev.muster.rules.ViolationRule;
import dev.muster.state.cluster.JobId;
import dev.muster.state.violation.Rule;
import dev.muster.state.violation.Subject;
import dev.muster.state.violation.SubjectBuilder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Why each rule does or does not fire for one job or node. Its JSON is what {@code explain --json} prints.
 *
 * @param doubt why no rule can be called quiet, as a clause
 * @param notes what concerns no single rule, in sentences
 * @param rules in the order of {@link Rules#ALL}
 */
public record Explanation(
        String cluster, Freshness freshness, @Nullable String doubt, List<String> notes, List<RuleEntry> rules) {

    private static final Comparator<Subject> ORDER = comparing(
            subject -> String.join(
                    "\0",
                    Objects.toString(subject.namespace(), ""),
                    Objects.toString(subject.job(), ""),
                    Objects.toString(subject.group(), ""),
                    SummaryText.node(subject),
                    Objects.toString(subject.device(), "")),
            TextOrder.CODE_POINTS);

    public static Explanation ofJob(Cluster cluster, Freshness freshness, JobId id) {
        Rows rows = cluster.rows();
        Entries entries = new Entries(cluster, freshness, subject -> id.equals(subject.jobId()));
        WatchedJob job = new WatchedJob(rows, id);
        List<RuleEntry> rules = list(entries, rule -> {
            // A node that lacks the job while the rule is off there would otherwise pass for quiet.
            List<Subject> lacking = rule != Rule.COVERAGE
                    ? List.of()
                    : rows.placements(id).stream()
                            .filter(placed -> Boolean.FALSE.equals(placed.covered()))
                            .map(Explanation::subject)
                            .toList();
            return lacking.isEmpty() ? job.subjects(rule) : lacking;
        });
        return new Explanation(cluster.name(), freshness, entries.doubt(), children(rows, id), rules);
    }

    public static Explanation ofNode(Cluster cluster, Freshness freshness, KnownNode node) {
        Entries entries = new Entries(cluster, freshness, subject -> node.id().equals(subject.node()));
        List<Subject> itself = node.row() == null || node.replaced()
                ? List.of()
                : List.of(SubjectBuilder.builder()
                        .node(node.id())
                        .nodeName(node.row().name())
                        .build());
        List<RuleEntry> rules = list(entries, rule -> switch (rule) {
            case NODE_DOWN, NODE_UNHEALTHY, DEVICE_UNHEALTHY -> itself;
            case COVERAGE ->
                cluster.rows().placementsOn(node.id()).stream()
                        .filter(placed -> placed.covered() != null)
                        .map(Explanation::subject)
                        .toList();
            default -> List.of();
        });
        List<String> notes = itself.isEmpty()
                ? List.of(
                        node.replaced()
                                ? "A rebuilt node has replaced it, so no rule watches it."
                                : "The scheduler reports only its tasks, so no rule watches the node itself.")
                : List.of();
        return new Explanation(cluster.name(), freshness, entries.doubt(), notes, rules);
    }

    /** The jobs that a rule is busy with. A required one that was removed has no other row. */
    public static List<JobId> jobsWithState(Cluster cluster) {
        return cluster.rows().ruleStates().stream()
                .flatMap(row -> Stream.ofNullable(row.subject().jobId()))
                .toList();
    }

    public Explanation only(Rule rule) {
        List<RuleEntry> kept =
                rules.stream().filter(entry -> entry.rule() == rule).toList();
        List<String> remarks = new ArrayList<>(notes);
        if (kept.isEmpty()) {
            remarks.add("The rule " + rule + " does not watch it."
                    + (rules.isEmpty()
                            ? ""
                            : rules.stream()
                                    .map(entry -> entry.rule().toString())
                                    .distinct()
                                    .collect(Collectors.joining(", ", " These do: ", "."))));
        }
        return new Explanation(cluster, freshness, doubt, remarks, kept);
    }

    /** An entry for each subject that a rule is busy with, and for each watched one that holds none of those. */
    private static List<RuleEntry> list(Entries entries, Function<Rule, List<Subject>> watched) {
        List<RuleEntry> rules = new ArrayList<>();
        for (ViolationRule each : Rules.ALL) {
            List<Subject> active = entries.active(each.name());
            Stream<Subject> idle = watched.apply(each.name()).stream()
                    .filter(subject -> active.stream().noneMatch(part -> holds(subject, part)));
            Stream.concat(active.stream(), idle)
                    .sorted(ORDER)
                    .forEach(subject -> rules.add(entries.of(each.name(), subject)));
        }
        return rules;
    }

    private static boolean holds(Subject whole, Subject part) {
        return (whole.node() == null || whole.node().equals(part.node()))
                && (whole.group() == null || whole.group().equals(part.group()))
                && Objects.equals(whole.jobId(), part.jobId());
    }

    private static Subject subject(ClientStatusRow placed) {
        return Subject.of(Rows.id(placed))
                .node(placed.node())
                .nodeName(placed.nodeName())
                .build();
    }

    private static List<String> children(Rows rows, JobId parent) {
        List<String> busy = rows.ruleStates().stream()
                .filter(row -> parent.namespace().equals(row.namespace()))
                .flatMap(row -> Stream.ofNullable(rows.jobs().get(row.subject().jobId())))
                .filter(job -> parent.job().equals(job.parent()))
                .map(JobStatsRow::job)
                .distinct()
                .sorted(TextOrder.CODE_POINTS)
                .toList();
        return busy.isEmpty()
                ? List.of()
                : List.of("Its children have rules of their own. One is excused, waiting or firing for "
                        + SummaryText.list(busy) + ".");
    }
}
