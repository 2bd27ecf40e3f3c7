package dev.muster.input;

import java.io.IOException;
import java.io.InputStream;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Cuts text into JSON objects, whether they come one to a line, indented, or in arrays of any size.
 *
 * <p>A JSON parser cannot go on after a fault, so this class finds the bounds and the parser gets one object at a time.
 * An object that was cut off ends where the next one visibly starts: at a line that is indented no deeper than its own
 * first line, or at a brace that was appended to the very byte where it broke off.
 */
public final class JsonSplitter {
    /** The rejected input that is still to be skipped. It may be endless, so it is reported before it is skipped. */
    private enum Rest {
        NONE,
        OBJECT,
        TEXT
    }

    private enum Ending {
        CLOSED,
        CUT_OFF,
        TOO_LONG
    }

    /** Longer lines are parsed one at a time, since each can take many times its size in memory. */
    private static final int MAX_BATCH_BYTES = 1 << 20;

    private final ScanBuffer window;
    private final Projection projection;
    private Rest rest = Rest.NONE;

    private long line;
    private long indent;
    private boolean atLineStart = true;
    private boolean inArray;

    private long chunkLine;
    private long item;
    private long margin;
    private long depth;
    private boolean inString;
    private boolean escaped;
    private int previous;

    public JsonSplitter(InputStream utf8, Projection projection) {
        this(new ScanBuffer(utf8), 1, projection);
    }

    JsonSplitter(ScanBuffer window, long line, Projection projection) {
        this.window = window;
        this.line = line;
        this.projection = projection;
    }

    /**
     * Takes a batch of unparsed lines, each starting with a brace and followed by a line that does. An unindented brace
     * always starts a new object, so the batch parses on its own. Null if the next line needs {@link #next}.
     */
    public @Nullable JsonLines nextLines() throws IOException {
        if (skipToChunk() != '{' || !atLineStart || indent > 0 || window.restOfLine() > MAX_BATCH_BYTES) {
            return null;
        }
        IntStream.Builder ends = IntStream.builder();
        long first = line;
        int length = 0;
        for (int end = window.newlineBeforeBrace(0);
                end >= 0 && length < MAX_BATCH_BYTES;
                end = window.newlineBeforeBrace(length)) {
            length = end + 1;
            ends.add(length);
            line++;
        }
        return length == 0
                ? null
                : new JsonLines(window.cut(length), ends.build().toArray(), first, projection);
    }

    /** The next chunk, or null at the end. It reads no further than the line that shows where the chunk ends. */
    public @Nullable JsonChunk next() throws IOException {
        int first = skipToChunk();
        if (first == ScanBuffer.END) {
            return null;
        }
        item = line == chunkLine ? item + 1 : 1;
        chunkLine = line;
        boolean mayFillLine = atLineStart;
        atLineStart = false;
        window.begin();
        if (first != '{') {
            rest = Rest.TEXT;
            return fault(describeText(first), false);
        }
        JsonChunk whole = mayFillLine ? wholeLine() : null;
        return whole != null ? whole : object();
    }

    /** Skips the rest of rejected input and any separators, and returns the next byte. */
    private int skipToChunk() throws IOException {
        if (rest == Rest.OBJECT) {
            window.begin();
            scanObject(false);
        } else if (rest == Rest.TEXT) {
            skipText();
        }
        rest = Rest.NONE;
        window.begin();
        return skipSeparators();
    }

    /** The current line number. */
    public long line() {
        return line;
    }

    /** A checksum of the last chunk. */
    public long checksum() {
        return window.checksum();
    }

    /** Skips white space, byte order marks and array punctuation, and returns the next byte. */
    private int skipSeparators() throws IOException {
        int opened = 0;
        while (true) {
            int next = window.peek(0);
            if (next == '\n') {
                window.skip(1);
                startLine();
            } else if (next == ' ' || next == '\t' || next == '\r') {
                indent += atLineStart ? 1 : 0;
                window.skip(1);
            } else if (next == ',' || next == ']' || (next == '[' && opened < Limits.DEPTH)) {
                opened = next == '[' ? opened + 1 : 0;
                inArray = true;
                atLineStart = false;
                window.skip(1);
            } else if (next == 0xef && window.peek(1) == 0xbb && window.peek(2) == 0xbf) {
                window.skip(3);
            } else {
                return next;
            }
        }
    }

    private void pass(boolean keep) {
        if (keep) {
            window.keep();
        } else {
            window.skip(1);
        }
    }

    /** Starts a new line, and skips and measures its indentation. */
    private void startLine() throws IOException {
        line++;
        atLineStart = true;
        inArray = false;
        previous = ' ';
        for (indent = 0; window.peek(0) == ' ' || window.peek(0) == '\t'; indent++) {
            window.skip(1);
        }
    }

    /** Fast path: parses the rest of the line as one object. Null if it is not one, and needs a scan. */
    private @Nullable JsonChunk wholeLine() throws IOException {
        int length = window.restOfLine();
        if (length > Limits.LINE_BYTES) {
            return null;
        }
        while (window.peek(length - 1) <= ' ') {
            length--;
        }
        try {
            if (window.peek(length - 1) != '}') {
                return null;
            }
            Fields value = window.parseAhead(length, projection);
            window.take(length);
            return new JsonChunk(chunkLine, item, length, value, null, false);
        } catch (BadInput notOneObject) {
            return null;
        }
    }

    private JsonChunk object() throws IOException {
        margin = indent;
        depth = 0;
        inString = false;
        escaped = false;
        previous = ' ';
        Ending ending = scanObject(true);
        if (ending == Ending.TOO_LONG) {
            rest = depth > 0 ? Rest.OBJECT : Rest.NONE;
            return fault(Limits.lineTooLong(), false);
        }
        try {
            return new JsonChunk(chunkLine, item, window.size(), window.parseChunk(projection), null, false);
        } catch (BadInput e) {
            boolean cutOff = ending == Ending.CUT_OFF;
            String cause = cutOff && depth <= Limits.DEPTH ? TreeReader.CUT_OFF : e.getMessage();
            return fault(cause, cutOff && window.peek(0) == ScanBuffer.END);
        }
    }

    private Ending scanObject(boolean keep) throws IOException {
        while (window.size() <= Limits.LINE_BYTES || !keep) {
            int next = window.peek(0);
            if (next == ScanBuffer.END || (next == '{' && appended())) {
                return Ending.CUT_OFF;
            }
            if (next == '\n') {
                if (!continuesInNextLine(keep)) {
                    return Ending.CUT_OFF;
                }
                continue;
            }
            pass(keep);
            atLineStart = false;
            if (closes(next)) {
                return keep && window.size() > Limits.LINE_BYTES ? Ending.TOO_LONG : Ending.CLOSED;
            }
        }
        return Ending.TOO_LONG;
    }

    /** Tracks string and bracket state, and returns whether this byte closes the object. */
    private boolean closes(int next) {
        previous = next;
        if (inString) {
            inString = escaped || next != '"';
            escaped = !escaped && next == '\\';
        } else if (next == '"') {
            inString = true;
        } else if (next == '{' || next == '[') {
            depth++;
        } else if (next == '}' || next == ']') {
            return --depth == 0;
        }
        return false;
    }

    private boolean continuesInNextLine(boolean keep) throws IOException {
        boolean onlyBrace = line == chunkLine && window.size() <= "{\r".length();
        inString = false;
        escaped = false;
        pass(keep);
        startLine();
        int first = window.peek(0);
        if (onlyBrace && first == '"' && indent <= margin) {
            // The object spans lines that are not indented, so indentation cannot show where it ends.
            margin = -1;
        }
        return indent > margin || "\"}],\r\n".indexOf(first) >= 0;
    }

    /** Whether the brace ahead starts a new object that was appended to a cut-off one, as after a reconnect. */
    private boolean appended() throws IOException {
        if (" \t\r:,[".indexOf(previous) >= 0) {
            return false;
        }
        int after = window.peek(1);
        return after == '\n' || after == '\r' || (after == '"' && Character.isLetter(window.peek(2)));
    }

    /** Skips a line that is not JSON, or all the lines of an indented object whose start is missing. */
    private void skipText() throws IOException {
        int first = window.peek(0);
        boolean comment = first == '#' || first == '/';
        long least = indent;
        boolean afterComma = false;
        previous = ' ';
        for (int next = first; next != ScanBuffer.END; next = window.peek(0)) {
            if (next == '\n') {
                if (!isRemainder(first)) {
                    return;
                }
                window.skip(1);
                startLine();
                if (window.peek(0) == '{' ? indent <= least : indent == 0 && window.peek(0) != '}') {
                    return;
                }
                least = Math.min(least, indent);
                atLineStart = false;
            } else if (next == '{' && !comment && ((inArray && afterComma) || appended())) {
                return;
            } else {
                afterComma = next == ',' || (afterComma && next == ' ');
                previous = next;
                window.skip(1);
            }
        }
    }

    private static boolean isRemainder(int first) {
        return first == '"' || first == '}';
    }

    private static String describeText(int first) {
        if (first == '[') {
            return TreeReader.TOO_DEEP;
        }
        if (first < ' ' || first >= 0xfe) {
            return "it is not text in the encoding that the input starts with; save all of it as UTF-8";
        }
        return isRemainder(first)
                ? "it is not a JSON object, but a string or the rest of an object whose start is missing"
                : "it is not a JSON object, but other text such as a server's error message";
    }

    private JsonChunk fault(String cause, boolean unfinished) {
        return new JsonChunk(chunkLine, item, window.size(), null, cause, unfinished);
    }
}
