package dev.muster.input;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/** Lines of a stream that no object reaches into or out of, so that another thread can split and parse them. */
public final class JsonLines {
    private final byte[] text;
    private final long firstLine;
    private final Projection projection;

    JsonLines(byte[] text, long firstLine, Projection projection) {
        this.text = text;
        this.firstLine = firstLine;
        this.projection = projection;
    }

    public int size() {
        return text.length;
    }

    /** What {@link JsonSplitter#next} would have given for them. It uses the text up. */
    public List<JsonChunk> chunks() {
        JsonSplitter splitter = new JsonSplitter(new ScanBuffer(text), firstLine, projection);
        List<JsonChunk> chunks = new ArrayList<>();
        try {
            for (JsonChunk chunk = splitter.next(); chunk != null; chunk = splitter.next()) {
                // The stream goes on after these lines.
                chunks.add(
                        chunk.unfinished()
                                ? new JsonChunk(chunk.line(), chunk.item(), chunk.size(), null, chunk.fault(), false)
                                : chunk);
            }
        } catch (IOException e) {
            throw new UncheckedIOException("Reading from memory cannot fail", e);
        }
        return chunks;
    }
}
