package dev.muster.input.update;

import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reduces each URL in a line of text to its scheme and host, since the user, path, query and fragment can all be
 * credentials. A failed download often quotes a malformed URL, which {@link java.net.URI} would refuse to parse.
 */
final class Urls {
    private static final String OMITTED = "…";
    private static final String QUOTES = "\"'`";

    /** Such as {@code https://} or go-getter's {@code git::ssh://}, also with slashes that JSON has escaped. */
    private static final String SCHEME = "[\\w+.:-]*:(?://|\\\\/\\\\/)";

    private static final Pattern WITH_SCHEME = Pattern.compile("(?<![\\w+.:-])" + SCHEME + "(?=[^ ])");

    /** A bare {@code host/path} is a URL only with one of these signs, since an image's name looks the same. */
    private static final Pattern WITHOUT_SCHEME = Pattern.compile("""
            (?<![^\\x20"'`(<\\[]) (?![\\x20"'`(<\\[]|%s)   # the start of a word
            (?: (?:git|hg|s3|gcs|https?|file)::             # a getter that is forced
              | (?<=artifact\\x20")(?=\\w)                  # the source of a Nomad artifact
              | (?=[^\\x20"]*?@(?!sha\\d+:)[\\w.-]+[:/][\\w~./]) # user@host:path, but no image's digest
              | (?=[^\\x20"]*?\\?[\\w.%%&-]+=)              # a query, but no question
            )""".formatted(SCHEME), Pattern.COMMENTS);

    /** The end of a word, with the punctuation that closes it. */
    private static final Pattern WORD_END = Pattern.compile("(?:[\"'`\\\\)\\]>},;:][\"'`)\\]>},;:.]*+)?(?: |\\z)");

    private static final Pattern AUTHORITY = Pattern.compile("[^/?#\\\\]*");
    private static final Pattern HOST =
            Pattern.compile("(?:[\\w.-]+|\\[[\\p{XDigit}:.]+])(?::\\d{1,5}(?![^/?#\\\\]))?");
    private static final Pattern DOMAIN = Pattern.compile("[\\w-]+\\.[\\w.-]+");
    private static final Pattern CUT_OFF = Pattern.compile("[^/](?:…|\\.{3})\\z");

    /** Go takes the start of a password that holds a slash for a port, and quotes it in its error. */
    private static final Pattern INVALID_PORT = Pattern.compile("(?<=invalid port \":).*?(?=\" after host|\\z)");

    private Urls() {}

    /** Takes a line whose only white space is single spaces. */
    static String redact(String line) {
        String redacted = redact(redact(line, WITH_SCHEME), WITHOUT_SCHEME);
        return INVALID_PORT.matcher(redacted).replaceAll(OMITTED);
    }

    /** @param prefix matches what comes before a URL's authority, which is kept */
    private static String redact(String line, Pattern prefix) {
        StringBuilder redacted = new StringBuilder();
        Matcher url = prefix.matcher(line);
        int done = 0;
        while (url.find(done)) {
            int end = end(line, url);
            redacted.append(line, done, url.end()).append(hostOnly(line.substring(url.end(), end)));
            done = end;
        }
        return redacted.append(line, done, line.length()).toString();
    }

    /** A URL ends with its word. One in quotes can hold spaces, and ends with the word that closes them. */
    private static int end(String line, MatchResult prefix) {
        char before = prefix.start() == 0 ? ' ' : line.charAt(prefix.start() - 1);
        boolean quoted = QUOTES.indexOf(before) >= 0;
        return WORD_END.matcher(line)
                .region(prefix.end(), line.length())
                .results()
                .filter(end -> !quoted || end.group().indexOf(before) >= 0)
                .mapToInt(MatchResult::start)
                .findFirst()
                .orElse(line.length());
    }

    private static String hostOnly(String url) {
        int start = hostStart(url);
        Matcher host = HOST.matcher(url);
        if (start < 0 || !host.region(start, url.length()).lookingAt()) {
            return OMITTED;
        }
        return host.end() == url.length() ? host.group() : host.group() + "/" + OMITTED;
    }

    /**
     * Where the host starts, or -1 if it cannot be told from a secret. An {@code @} after the first slash is either in
     * the path, or ends a password that holds a slash. A URL that was cut off may have lost such an {@code @}.
     */
    private static int hostStart(String url) {
        String authority =
                AUTHORITY.matcher(url).results().findFirst().orElseThrow().group();
        boolean isHost = HOST.matcher(authority).matches();
        boolean whole = !CUT_OFF.matcher(url).find();
        int at = url.lastIndexOf('@');
        if (whole && at < authority.length()) {
            return at >= 0 || isHost ? at + 1 : -1;
        }
        if (authority.length() < url.length() && DOMAIN.matcher(authority).matches()) {
            return 0;
        }
        boolean slashInPassword = !isHost && authority.contains(":") && at == url.indexOf('@');
        return whole && slashInPassword ? at + 1 : -1;
    }
}
