package dev.muster.state;

import java.util.List;

/**
 * The latest few members of a set, and the size of the whole set.
 *
 * @param latest latest first
 */
public record Ranking(List<TimedId> latest, int size) {
    public static final Ranking EMPTY = new Ranking(List.of(), 0);
}
