package dev.muster.rules;

import dev.muster.state.Ranking;
import dev.muster.state.TimedId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tracks the latest member of a set by keeping only its top few, in constant time and space.
 *
 * <p>Members usually leave oldest first, so a few runners-up make a search of the whole set very rare.
 */
public final class Rankings {
    /** Earliest first, then by id. */
    public static final Comparator<TimedId> ORDER = (one, other) -> one.time().equals(other.time())
            ? TextOrder.CODE_POINTS.compare(one.id(), other.id())
            : one.time().compareTo(other.time());

    private static final int KEPT = 4;

    private Rankings() {}

    public static Ranking add(Ranking ranking, TimedId mark) {
        List<TimedId> latest = ranking.latest();
        int place = 0;
        while (place < latest.size() && ORDER.compare(mark, latest.get(place)) <= 0) {
            place++;
        }
        // Append at the end only if the list holds the whole set; otherwise an untracked member may rank higher.
        if (place < latest.size() || (place < KEPT && latest.size() == ranking.size())) {
            latest = new ArrayList<>(latest.subList(0, Math.min(latest.size(), KEPT - 1)));
            latest.add(place, mark);
        }
        return new Ranking(latest, ranking.size() + 1);
    }

    public static Ranking remove(Ranking ranking, TimedId mark) {
        List<TimedId> latest = new ArrayList<>(ranking.latest());
        latest.remove(mark);
        return new Ranking(latest, ranking.size() - 1);
    }

    /** Rebuilds the list from the whole set if removals have emptied it. Call it before {@link #latest}. */
    public static Ranking refill(Ranking ranking, Supplier<Stream<TimedId>> members) {
        return ranking.latest().isEmpty() && ranking.size() > 0
                ? new Ranking(members.get().sorted(ORDER.reversed()).limit(KEPT).toList(), ranking.size())
                : ranking;
    }

    public static @Nullable TimedId latest(Ranking ranking) {
        return ranking.size() == 0 ? null : ranking.latest().get(0);
    }
}
