package dev.muster.input;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A batch of whole lines that no object straddles, so that another thread can parse each on its own. */
public final class JsonLines {
    private final byte[] text;
    private final int[] ends;
    private final long firstLine;
    private final Projection projection;

    /** @param ends for each line, the offset after its newline */
    JsonLines(byte[] text, int[] ends, long firstLine, Projection projection) {
        this.text = text;
        this.ends = ends;
        this.firstLine = firstLine;
        this.projection = projection;
    }

    /** In bytes. */
    public int size() {
        return text.length;
    }

    public int count() {
        return ends.length;
    }

    /** Parses one line, counted from 0, into the chunks that {@link JsonSplitter#next} would have returned. */
    public List<JsonChunk> chunks(int index) {
        int from = index == 0 ? 0 : ends[index - 1];
        int length = ends[index] - from - 1;
        try {
            Fields value = Fields.parse(text, from, length, projection);
            return List.of(new JsonChunk(firstLine + index, 1, length, value, null, false));
        } catch (BadInput notOneObject) {
            return split(Arrays.copyOfRange(text, from, ends[index]), firstLine + index);
        }
    }

    private List<JsonChunk> split(byte[] line, long number) {
        JsonSplitter splitter = new JsonSplitter(new ScanBuffer(line), number, projection);
        List<JsonChunk> chunks = new ArrayList<>();
        try {
            for (JsonChunk chunk = splitter.next(); chunk != null; chunk = splitter.next()) {
                // The end of the line is not the end of the stream, so no chunk is unfinished.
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
