package dev.muster.input;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/** A batch of whole lines that no object straddles, so that another thread can split and parse it. */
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

    /** The chunks that {@link JsonSplitter#next} would have returned. Call it once: it overwrites the text. */
    public List<JsonChunk> chunks() {
        JsonSplitter splitter = new JsonSplitter(new ScanBuffer(text), firstLine, projection);
        List<JsonChunk> chunks = new ArrayList<>();
        try {
            for (JsonChunk chunk = splitter.next(); chunk != null; chunk = splitter.next()) {
                // The end of the batch is not the end of the stream, so no chunk is unfinished.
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
