package dev.muster.view.backtest;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.muster.log.row.ViolationRow;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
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
 * @param regraded those of the same and the moved that have another severity or other labels, and so may go to another
 *     receiver
 * @param uncertain real ones that the replay does not repeat, which may be because they go back to before the journal
 */
public record Comparison(
        int same,
        List<ViolationRow> added,
        List<ViolationRow> removed,
        List<Pair> moved,
        List<Pair> regraded,
        List<ViolationRow> uncertain,
        Instant since,
        Instant until,
        List<Scope.Unjudged> unjudged) {
    /** Live, updates that arrive together may be applied in another order than their times have. */
    private static final Duration TOLERANCE = Duration.ofSeconds(5);

    private static final Comparator<ViolationRow> BY_TIME = Comparator.comparing(ViolationRow::firedAt)
            .thenComparing(episode -> episode.identity().toString());

    /** An episode of the backtest, and the real one that it stands for. */
    public record Pair(@JsonUnwrapped ViolationRow episode, ViolationRow was) {
        public Duration shift() {
            return Duration.between(was.firedAt(), episode.firedAt());
        }

        boolean moved() {
            return shift().abs().compareTo(TOLERANCE) > 0;
        }

        boolean regraded() {
            return !episode.severity().equals(was.severity())
                    || !episode.labels().equals(was.labels());
        }
    }

    public static Comparison of(List<ViolationRow> real, List<ViolationRow> replayed, Scope scope) {
        List<ViolationRow> before = real.stream().filter(scope::compares).toList();
        List<ViolationRow> after = replayed.stream().filter(scope::compares).toList();
        Set<ViolationRow> onlyReal = new HashSet<>(before);
        Set<ViolationRow> onlyReplayed = new HashSet<>(after);
        List<Pair> pairs = new ArrayList<>();
        List<ViolationRow> uncertain = new ArrayList<>();
        // Under other settings one episode can overlap several. It is paired with the one that fired nearest to it.
        for (Pair pair : overlapping(before, after)) {
            ViolationRow was = pair.was();
            if (onlyReal.contains(was) && onlyReplayed.remove(pair.episode())) {
                onlyReal.remove(was);
                if (scope.explains(was) && (scope.saw(was) || scope.saw(pair.episode()))) {
                    pairs.add(pair);
                } else if (pair.moved() && scope.saw(was) && !was.firedAt().isBefore(scope.settled())) {
                    uncertain.add(was);
                }
            }
        }
        // One that fired before the period counts if it goes on in it: new settings would begin or end it at once.
        onlyReplayed.removeIf(episode -> !scope.reaches(episode) || !scope.confirms(episode));
        onlyReal.removeIf(episode -> !scope.reaches(episode));
        onlyReal.stream().filter(episode -> !scope.explains(episode)).forEach(uncertain::add);
        uncertain.forEach(onlyReal::remove);

        pairs.sort(Comparator.comparing(Pair::episode, BY_TIME));
        List<Pair> moved = pairs.stream().filter(Pair::moved).toList();
        return new Comparison(
                pairs.size() - moved.size(),
                sorted(onlyReplayed),
                sorted(onlyReal),
                moved,
                pairs.stream().filter(Pair::regraded).toList(),
                sorted(uncertain),
                scope.since(),
                scope.until(),
                scope.unjudged());
    }

    public boolean differs() {
        return !(added.isEmpty() && removed.isEmpty() && moved.isEmpty() && regraded.isEmpty());
    }

    private static List<ViolationRow> sorted(Collection<ViolationRow> episodes) {
        return episodes.stream().sorted(BY_TIME).toList();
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
                .collect(Collectors.groupingBy(ViolationRow::ruleAndSubject));
    }

    private static Instant end(ViolationRow episode) {
        return requireNonNullElse(episode.until(), Instant.MAX);
    }
}
