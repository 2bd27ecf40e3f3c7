package dev.muster.config;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Suggests the intended word for a misspelt one, by edit distance. */
final class Spelling {
    private Spelling() {}

    /** The nearest of the known words, if any is near. Letter case and separators are ignored. */
    static Optional<String> nearest(String word, List<String> known) {
        String given = letters(word);
        return known.stream()
                .filter(candidate -> near(given, letters(candidate)))
                .min(Comparator.comparingInt(candidate -> distance(given, letters(candidate))));
    }

    private static boolean near(String given, String candidate) {
        // Two edits are allowed, because that is what two swapped letters count as.
        int edits = given.length() < 3 ? 1 : Math.max(2, candidate.length() / 3);
        return distance(given, candidate) <= edits
                || (given.length() > 3 && (candidate.startsWith(given) || given.startsWith(candidate)));
    }

    private static int distance(String one, String other) {
        return LevenshteinDistance.getDefaultInstance().apply(one, other);
    }

    private static String letters(String word) {
        return word.toLowerCase(Locale.ROOT).replaceAll("[-_ ]", "");
    }
}
