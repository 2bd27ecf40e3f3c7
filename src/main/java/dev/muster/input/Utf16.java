package dev.muster.input;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;

/** Gives UTF-16 text, which Windows PowerShell writes by default, as UTF-8. */
public final class Utf16 extends InputStream {
    private final Reader text;
    private final char[] chars = new char[8192];
    private ByteBuffer converted = ByteBuffer.allocate(0);

    private Utf16(InputStream in, Charset charset) {
        this.text = new InputStreamReader(in, charset);
    }

    /** Converts a stream whose first character, a byte order mark or ASCII, shows UTF-16. Any other stays as it is. */
    public static InputStream toUtf8(InputStream raw) throws IOException {
        PushbackInputStream in = new PushbackInputStream(raw, 2);
        byte[] start = in.readNBytes(2);
        in.unread(start);
        if (start.length == 2 && isFirstCharacter(start[0], start[1])) {
            return new Utf16(in, StandardCharsets.UTF_16BE);
        }
        if (start.length == 2 && isFirstCharacter(start[1], start[0])) {
            return new Utf16(in, StandardCharsets.UTF_16LE);
        }
        return in;
    }

    private static boolean isFirstCharacter(byte high, byte low) {
        return (high == (byte) 0xfe && low == (byte) 0xff) || (high == 0 && low > 0);
    }

    @Override
    public int read() throws IOException {
        return fill() ? converted.get() & 0xff : -1;
    }

    @Override
    public int read(byte[] into, int from, int most) throws IOException {
        if (!fill()) {
            return -1;
        }
        int count = Math.min(most, converted.remaining());
        converted.get(into, from, count);
        return count;
    }

    private boolean fill() throws IOException {
        if (converted.hasRemaining()) {
            return true;
        }
        int count = text.read(chars, 0, chars.length - 1);
        if (count < 0) {
            return false;
        }
        if (Character.isHighSurrogate(chars[count - 1])) {
            count += Math.max(0, text.read(chars, count, 1));
        }
        converted = StandardCharsets.UTF_8.encode(CharBuffer.wrap(chars, 0, count));
        return true;
    }
}
