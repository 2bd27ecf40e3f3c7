package dev.muster.view.web;

import dev.muster.view.Display;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Shortens names so that no two read the same. A fleet's names often differ only at the end or in the middle, so the
 * names form a trie of their words, and each keeps the words at which it branches off from another.
 */
final class ShortNames {
    /** The characters that a heading has room for. A name stays longer if it needs more to be told apart. */
    private static final int ROOM = 16;

    /** A run of letters or of digits, with the punctuation that follows it. */
    private static final Pattern WORD = Pattern.compile("(\\d+|\\p{L}+|.)[^\\d\\p{L}]*", Pattern.DOTALL);

    private final Branch root = new Branch();

    private static final class Branch {
        final Map<String, Branch> next = new HashMap<>();
        boolean endsName;
    }

    ShortNames(Collection<String> all) {
        for (String name : all) {
            Branch branch = root;
            for (String word : words(name)) {
                branch = branch.next.computeIfAbsent(word, unused -> new Branch());
            }
            branch.endsName = true;
        }
    }

    /** The name with {@code …} for each stretch that is left out. */
    String of(String name) {
        List<String> words = words(name);
        BitSet kept = new BitSet();
        Branch branch = root;
        for (int i = 0; i < words.size(); i++) {
            kept.set(i, branch.next.size() > 1 || branch.endsName);
            branch = branch.next.getOrDefault(words.get(i), new Branch());
        }
        // What room is left goes to the words before the last difference, and then to those after it.
        int last = Math.max(0, kept.length() - 1);
        kept.set(last, !words.isEmpty());
        fill(words, kept, last, -1);
        fill(words, kept, last, 1);
        String shortened = spell(words, kept);
        String whole = String.join("", words);
        return whole.length() <= Math.max(ROOM, shortened.length()) ? whole : shortened;
    }

    private static void fill(List<String> words, BitSet kept, int from, int step) {
        for (int i = from + step; i >= 0 && i < words.size(); i += step) {
            if (!kept.get(i)) {
                kept.set(i);
                if (spell(words, kept).length() > ROOM) {
                    kept.clear(i);
                    return;
                }
            }
        }
    }

    private static String spell(List<String> words, BitSet kept) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < words.size(); i++) {
            if (kept.get(i)) {
                text.append(words.get(i));
            } else if (i == 0 || kept.get(i - 1)) {
                text.append('…');
            }
        }
        return text.toString();
    }

    private static List<String> words(String name) {
        return WORD.matcher(Display.shortId(name))
                .results()
                .map(MatchResult::group)
                .toList();
    }
}
