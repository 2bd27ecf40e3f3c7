package dev.muster.input;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;

/**
 * WTF-8: UTF-8 that encodes a lone surrogate, which JSON strings allow, as the three bytes of its code point. The JDK's
 * encoder writes a question mark instead, which would make distinct names equal.
 */
public final class Wtf8 {
    private Wtf8() {}

    public static byte[] encode(String text) {
        int lone = loneSurrogate(text, 0);
        if (lone < 0) {
            return text.getBytes(StandardCharsets.UTF_8);
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        int from = 0;
        for (; lone >= 0; from = lone + 1, lone = loneSurrogate(text, from)) {
            bytes.writeBytes(text.substring(from, lone).getBytes(StandardCharsets.UTF_8));
            bytes.write(0xed);
            bytes.write(0x80 | ((text.charAt(lone) >> 6) & 0x3f));
            bytes.write(0x80 | (text.charAt(lone) & 0x3f));
        }
        bytes.writeBytes(text.substring(from).getBytes(StandardCharsets.UTF_8));
        return bytes.toByteArray();
    }

    public static String decode(byte[] bytes, int offset, int length) {
        String plain = new String(bytes, offset, length, StandardCharsets.UTF_8);
        if (plain.indexOf('\uFFFD') < 0) {
            return plain;
        }
        StringBuilder text = new StringBuilder();
        int from = offset;
        for (int at = offset; at + 2 < offset + length; at++) {
            if (bytes[at] == (byte) 0xed) {
                text.append(new String(bytes, from, at - from, StandardCharsets.UTF_8))
                        .append((char) (0xd000 | ((bytes[at + 1] & 0x3f) << 6) | (bytes[at + 2] & 0x3f)));
                from = at + 3;
            }
        }
        return text.append(new String(bytes, from, offset + length - from, StandardCharsets.UTF_8))
                .toString();
    }

    /** Spells each lone surrogate as a JSON escape, for a receiver that takes only valid Unicode. */
    public static String escape(String text) {
        if (loneSurrogate(text, 0) < 0) {
            return text;
        }
        StringBuilder valid = new StringBuilder();
        int from = 0;
        for (int lone = loneSurrogate(text, 0); lone >= 0; from = lone + 1, lone = loneSurrogate(text, from)) {
            valid.append(text, from, lone).append("\\u").append(Integer.toHexString(text.charAt(lone)));
        }
        return valid.append(text, from, text.length()).toString();
    }

    private static int loneSurrogate(String text, int from) {
        for (int at = from; at < text.length(); ) {
            int point = text.codePointAt(at);
            if (point >= Character.MIN_SURROGATE && point <= Character.MAX_SURROGATE) {
                return at;
            }
            at += Character.charCount(point);
        }
        return -1;
    }
}
