package dev.muster.view.backtest;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.muster.log.row.ViolationRow;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * How the episodes of a backtest differ from those that really fired. It is what {@code --json} prints.
 *
 * @param same how many fire at the same time in both
 * @param regraded those of the same and the moved that have another severity, and so may go to another receiver
 */
public record Comparison(
        int same,
        List<ViolationRow> added,
        List<ViolationRow> removed,
        List<Pair> moved,
        List<Pair> regraded,
        Instant since,
        Instant until,
        List<Period.Unjudged> unjudged) {
    /** Live, updates that arrive together may be applied in another order than their times have. */
    private static final Duration TOLERANCE = Duration.ofSeconds(5);

    private static final Comparator<ViolationRow> BY_TIME = Comparator.comparing(ViolationRow::firedAt)
            .thenComparing(episode -> episode.identity().toString());

    /** An episode of the backtest, and the real one that it stands for. */
    public record Pair(@JsonUnwrapped ViolationRow episode, ViolationRow was) {
        public Duration shift() {
            return Duration.between(was.firedAt(), episode.firedAt());
        }
    }

    public static Comparison of(List<ViolationRow> real, List<ViolationRow> replayed, Period period) {
        List<ViolationRow> before = real.stream().filter(period::compares).toList();
        List<ViolationRow> after = replayed.stream().filter(period::compares).toList();
        Set<ViolationRow> removed = new HashSet<>(before);
        Set<ViolationRow> added = new HashSet<>(after);
        List<Pair> pairs = new ArrayList<>();
        // Under other settings one episode can overlap several. It is paired with the one that fired nearest to it.
        for (Pair pair : overlapping(before, after)) {
            if (removed.contains(pair.was()) && added.remove(pair.episode())) {
                removed.remove(pair.was());
                if (period.judges(List.of(pair.episode(), pair.was()))) {
                    pairs.add(pair);
                }
            }
        }
        pairs.sort(Comparator.comparing(Pair::episode, BY_TIME));
        List<Pair> moved = pairs.stream()
                .filter(pair -> pair.shift().abs().compareTo(TOLERANCE) > 0)
                .toList();
        return new Comparison(
                pairs.size() - moved.size(),
                judged(added, period),
                judged(removed, period),
                moved,
                pairs.stream()
                        .filter(pair ->
                                !pair.episode().severity().equals(pair.was().severity()))
                        .toList(),
                period.since(),
                period.until(),
                period.unjudged());
    }

    public boolean differs() {
        return !(added.isEmpty() && removed.isEmpty() && moved.isEmpty() && regraded.isEmpty());
    }

    private static List<ViolationRow> judged(Set<ViolationRow> episodes, Period period) {
        return episodes.stream()
                .filter(episode -> period.judges(List.of(episode)))
                .sorted(BY_TIME)
                .toList();
    }

    /** The pairs of one rule and subject whose conditions held at a common time, the nearest first. */
    private static List<Pair> overlapping(List<ViolationRow> real, List<ViolationRow> replayed) {
        Map<List<?>, List<ViolationRow>> others = bySubject(replayed);
        List<Pair> pairs = new ArrayList<>();
        bySubject(real).forEach((subject, was) -> {
            List<ViolationRow> is = others.getOrDefault(subject, List.of());
            // One subject's episodes follow each other, so the one that ends first can overlap no further one.
            for (int i = 0, j = 0; i < was.size() && j < is.size(); ) {
                ViolationRow one = was.get(i);
                ViolationRow other = is.get(j);
                if (!one.since().isAfter(end(other)) && !other.since().isAfter(end(one))) {
                    pairs.add(new Pair(other, one));
                }
                if (end(one).isBefore(end(other))) {
                    i++;
                } else {
                    j++;
                }
            }
        });
        pairs.sort(Comparator.comparing((Pair pair) -> pair.shift().abs()).thenComparing(Pair::episode, BY_TIME));
        return pairs;
    }

    private static Map<List<?>, List<ViolationRow>> bySubject(List<ViolationRow> episodes) {
        return episodes.stream()
                .sorted(Comparator.comparing(ViolationRow::since))
                .collect(Collectors.groupingBy(each -> Arrays.asList(
                        each.rule(), each.namespace(), each.job(), each.group(), each.node(), each.device())));
    }

    private static Instant end(ViolationRow episode) {
        return requireNonNullElse(episode.until(), Instant.MAX);
    }
}
