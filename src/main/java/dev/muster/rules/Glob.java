package dev.muster.rules;

/** Nomad's patterns: {@code *} is any run of characters, nothing else is special, and the whole text must match. */
public final class Glob {
    private Glob() {}

    public static boolean matches(String pattern, String text) {
        String[] pieces = pattern.split("\\*", -1);
        if (pieces.length == 1) {
            return pattern.equals(text);
        }
        if (!text.startsWith(pieces[0])) {
            return false;
        }
        int from = pieces[0].length();
        for (int i = 1; i < pieces.length - 1; i++) {
            int at = text.indexOf(pieces[i], from);
            if (at < 0) {
                return false;
            }
            from = at + pieces[i].length();
        }
        String last = pieces[pieces.length - 1];
        return text.length() - last.length() >= from && text.endsWith(last);
    }
}
