package dev.muster.log.folder;

import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** Reads the lines of a gzipped archive as bytes. Latin-1 maps each byte to one character and back, so none changes. */
public final class ArchiveReader implements Closeable {
    private final BufferedReader text;

    public ArchiveReader(Path archive) throws IOException {
        InputStream compressed = Files.newInputStream(archive);
        try {
            text = new BufferedReader(
                    new InputStreamReader(new GZIPInputStream(compressed, 1 << 16), StandardCharsets.ISO_8859_1));
        } catch (IOException e) {
            compressed.close();
            throw e;
        }
    }

    /** The next line, or null at the end. */
    public byte @Nullable [] next() throws IOException {
        String line = text.readLine();
        return line == null ? null : line.getBytes(StandardCharsets.ISO_8859_1);
    }

    @Override
    public void close() throws IOException {
        text.close();
    }
}
