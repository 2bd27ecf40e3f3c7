package dev.muster.rules;

import dev.muster.state.Mark;
import dev.muster.state.Ranking;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tracks the latest member of a set in constant time and space.
 *
 * <p>Members usually leave oldest first, so a few runners-up make a search of the whole set very rare.
 */
public final class Rankings {
    /** Earliest first, then by id. */
    public static final Comparator<Mark> ORDER =
            Comparator.comparing(Mark::time).thenComparing(Mark::id, TextOrder.CODE_POINTS);

    private static final int KEPT = 4;

    private Rankings() {}

    public static Ranking add(Ranking ranking, Mark mark) {
        List<Mark> latest = ranking.latest();
        boolean whole = latest.size() == ranking.size();
        if (whole || (!latest.isEmpty() && ORDER.compare(mark, latest.get(latest.size() - 1)) > 0)) {
            latest = latestOf(Stream.concat(latest.stream(), Stream.of(mark)));
        }
        return new Ranking(latest, ranking.size() + 1);
    }

    public static Ranking remove(Ranking ranking, Mark mark) {
        return new Ranking(
                ranking.latest().stream().filter(other -> !other.equals(mark)).toList(), ranking.size() - 1);
    }

    /** Makes {@link #latest} usable again after removals. It asks for the whole set only if it has to. */
    public static Ranking refill(Ranking ranking, Supplier<Stream<Mark>> members) {
        return ranking.latest().isEmpty() && ranking.size() > 0
                ? new Ranking(latestOf(members.get()), ranking.size())
                : ranking;
    }

    public static @Nullable Mark latest(Ranking ranking) {
        return ranking.size() == 0 ? null : ranking.latest().get(0);
    }

    private static List<Mark> latestOf(Stream<Mark> marks) {
        return marks.sorted(ORDER.reversed()).limit(KEPT).toList();
    }
}
