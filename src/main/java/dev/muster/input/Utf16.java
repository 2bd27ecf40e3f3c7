package dev.muster.input;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ReaderInputStream;

/** Transcodes UTF-16 input, which Windows PowerShell writes by default, to UTF-8. */
public final class Utf16 {
    /** The byte order marks, and each ASCII character in both byte orders: JSON without a mark starts with one. */
    private static final ByteOrderMark[] STARTS = IntStream.concat(IntStream.of(0xfeff), IntStream.range(1, 128))
            .boxed()
            .flatMap(first -> Stream.of(
                    new ByteOrderMark("UTF-16BE", first >> 8, first & 0xff),
                    new ByteOrderMark("UTF-16LE", first & 0xff, first >> 8)))
            .toArray(ByteOrderMark[]::new);

    private Utf16() {}

    /** Text in any other encoding is passed on as it is. */
    public static InputStream toUtf8(InputStream raw) throws IOException {
        BOMInputStream in = BOMInputStream.builder()
                .setInputStream(raw)
                .setByteOrderMarks(STARTS)
                .setInclude(true)
                .get();
        if (!in.hasBOM()) {
            return in;
        }
        return new FilterInputStream(ReaderInputStream.builder()
                .setReader(new InputStreamReader(in, in.getBOMCharsetName()))
                .setCharset(StandardCharsets.UTF_8)
                .get()) {
            /** The converter waits until it has all the bytes asked for, which would hold back the lines of a pipe. */
            @Override
            public int read(byte[] into, int from, int most) throws IOException {
                return super.read(into, from, Math.min(1, most));
            }
        };
    }
}
