package dev.muster.view.sla;

import dev.muster.config.BadSetting;
import dev.muster.log.read.Cluster;
import dev.muster.log.read.SlaTable;
import dev.muster.log.read.Snapshot;
import dev.muster.log.row.SlaRow;
import dev.muster.rules.SummaryText;
import dev.muster.state.cluster.JobId;
import dev.muster.view.report.Lookup;
import dev.muster.view.report.Lookup.Match;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which groups a report is about. A choice that fits nothing is refused, since an empty report reads as a good one.
 *
 * @param namespaces any of which a job must be in; empty for all
 * @param labels all of which a group's alerts must have had, on one of the days
 * @param excluded whole ids or names of jobs. One that fits no job is accepted, since it hides nothing
 */
public record Selection(
        @Nullable String job, List<String> namespaces, List<Map.Entry<String, String>> labels, List<String> excluded) {

    /** One group's rows. */
    record Group(Cluster cluster, JobId job, List<SlaRow> days) {
        String name() {
            return days.get(0).group();
        }

        private Stream<Map<String, String>> labels() {
            return days.stream().flatMap(day -> Stream.ofNullable(day.labels()));
        }
    }

    /** @throws BadSetting if a choice fits nothing, or it cannot be told what it fits */
    List<Group> groups(Snapshot snapshot, SlaTable table) {
        List<Group> groups = jobs(Lookup.jobsAnd(snapshot, cluster -> table.jobs(cluster.name()), "")).stream()
                .flatMap(match -> SlaReport.byGroup(table, match.cluster().name(), match.value()).values().stream()
                        .map(days -> new Group(match.cluster(), match.value(), days)))
                .toList();
        for (String namespace : namespaces) {
            if (job == null
                    && groups.stream()
                            .noneMatch(group -> group.job().namespace().equals(namespace))) {
                throw new BadSetting(
                        "--namespace: no service of \"" + namespace + "\" is left to report on in these days");
            }
        }
        return labels.isEmpty() ? groups : labelled(groups);
    }

    private List<Match<JobId>> jobs(List<Match<JobId>> all) {
        List<Match<JobId>> jobs = all.stream()
                .filter(match -> namespaces.isEmpty()
                        || namespaces.contains(match.value().namespace()))
                .collect(Collectors.toCollection(ArrayList::new));
        Set<JobId> leftOut =
                excluded.stream().flatMap(name -> named(jobs, name)).collect(Collectors.toSet());
        jobs.removeIf(match -> leftOut.contains(match.value()));
        if (job == null) {
            return jobs;
        }
        List<Match<JobId>> matches = Lookup.jobs(jobs, job);
        if (matches.size() != 1) {
            throw new BadSetting(Lookup.complaint("job", job, matches));
        }
        return matches;
    }

    /** Takes no prefix: once {@code web} is gone, a script that excludes it must not lose {@code web-2}. */
    private static Stream<JobId> named(List<Match<JobId>> jobs, String name) {
        List<Match<JobId>> matches = Lookup.jobs(jobs, name).stream()
                .filter(match -> Stream.of(match.id(), match.cluster().rows().jobName(match.value()))
                        .anyMatch(
                                id -> id.equals(name) || id.equals(match.value().namespace() + "/" + name)))
                .toList();
        if (matches.stream().map(Match::value).distinct().count() > 1) {
            throw new BadSetting("--exclude: " + Lookup.complaint("job", name, matches));
        }
        return matches.stream().map(Match::value);
    }

    private List<Group> labelled(List<Group> groups) {
        SortedSet<String> unknown = groups.stream()
                .filter(group -> group.labels().findAny().isEmpty())
                .map(group -> group.job().toString())
                .collect(Collectors.toCollection(TreeSet::new));
        if (!unknown.isEmpty()) {
            throw new BadSetting("--label: the labels of " + SummaryText.list(unknown)
                    + " are unknown, since an earlier release measured these days; use a later --since, or --exclude");
        }
        List<Group> chosen = groups.stream()
                .filter(group -> group.labels().anyMatch(had -> had.entrySet().containsAll(labels)))
                .toList();
        if (chosen.isEmpty()) {
            SortedSet<String> known = groups.stream()
                    .flatMap(Group::labels)
                    .flatMap(had -> had.entrySet().stream())
                    .map(Selection::text)
                    .collect(Collectors.toCollection(TreeSet::new));
            throw new BadSetting("--label: no service had "
                    + labels.stream().map(Selection::text).collect(Collectors.joining(" and ")) + " in these days; "
                    + (known.isEmpty()
                            ? "none has labels, which come from the settings meta.labels and overrides"
                            : "there are " + SummaryText.list(known)));
        }
        return chosen;
    }

    private static String text(Map.Entry<String, String> label) {
        return label.getKey() + "=" + label.getValue();
    }

    /** The options in words, each after a comma; empty if there are none. */
    public String describe() {
        return (namespaces.isEmpty() ? "" : ", in " + String.join(" or ", namespaces))
                + labels.stream().map(label -> ", with " + text(label)).collect(Collectors.joining())
                + (excluded.isEmpty() ? "" : ", except " + String.join(" and ", excluded));
    }
}
