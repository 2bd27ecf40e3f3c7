package dev.muster.view.history;

import dev.muster.log.read.Gap;
import dev.muster.log.read.Period;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Collects the parts of a period that one cluster's history cannot speak for. */
final class Unknowns {
    private final String cluster;
    private final Period period;
    private final Set<Kind> listed;

    /** By the reason and then the kind, the stretches in order. */
    private final Map<String, Map<Kind, Deque<Period>>> stretches = new LinkedHashMap<>();

    /** @param listed the kinds that were asked for */
    Unknowns(String cluster, Period period, Set<Kind> listed) {
        this.cluster = cluster;
        this.period = period;
        this.listed = listed;
    }

    void addAll(Instant from, Instant to, String why) {
        listed.forEach(kind -> add(kind, from, to, why));
    }

    void add(Kind kind, List<Gap> gaps) {
        gaps.forEach(gap -> add(kind, gap.period().since(), gap.period().until(), gap.why()));
    }

    /** Extends the last stretch with this reason, if that reaches to the new one. */
    void add(Kind kind, Instant from, Instant to, String why) {
        period.between(from, to).filter(unused -> listed.contains(kind)).ifPresent(stretch -> {
            Deque<Period> earlier = stretches
                    .computeIfAbsent(why, unused -> new EnumMap<>(Kind.class))
                    .computeIfAbsent(kind, unused -> new ArrayDeque<>());
            boolean joins = !earlier.isEmpty() && earlier.getLast().until().equals(stretch.since());
            earlier.addLast(joins ? new Period(earlier.removeLast().since(), stretch.until()) : stretch);
        });
    }

    /** One entry for each stretch and reason. */
    List<Unknown> list() {
        List<Unknown> unknown = new ArrayList<>();
        stretches.forEach((why, byKind) -> {
            Map<Period, Set<Kind>> kinds = new LinkedHashMap<>();
            byKind.forEach((kind, periods) ->
                    periods.forEach(stretch -> kinds.computeIfAbsent(stretch, unused -> EnumSet.noneOf(Kind.class))
                            .add(kind)));
            kinds.forEach((stretch, which) ->
                    unknown.add(new Unknown(cluster, stretch.since(), stretch.until(), which, why)));
        });
        unknown.sort(Comparator.comparing(Unknown::since).thenComparing(Unknown::until));
        return unknown;
    }
}
