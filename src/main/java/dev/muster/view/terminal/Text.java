package dev.muster.view.terminal;

import dev.muster.view.TerminalText;
import org.jspecify.annotations.Nullable;

/** A piece of text and its colour. Control characters are escaped before it is printed. */
record Text(String words, Tone tone) {
    enum Tone {
        PLAIN(""),
        STRONG("1"),
        FAINT("2"),
        GOOD("32"),
        WARNING("33"),
        BAD("1;31");

        private final String code;

        Tone(String code) {
            this.code = code;
        }

        Text of(String words) {
            return new Text(words, this);
        }
    }

    Text {
        words = TerminalText.safe(words);
    }

    /** Takes any value; a missing one is a dash. */
    static Text of(@Nullable Object value) {
        return value instanceof Text text ? text : Tone.PLAIN.of(value == null ? "-" : value.toString());
    }

    String render(boolean colour) {
        return colour && tone != Tone.PLAIN ? "\u001b[" + tone.code + "m" + words + "\u001b[0m" : words;
    }

    /** Its width on a terminal. */
    int width() {
        return words.codePoints().map(Text::width).sum();
    }

    private static int width(int point) {
        if (point < 0x300) {
            return 1;
        }
        if (Character.getType(point) == Character.NON_SPACING_MARK) {
            return 0;
        }
        boolean kanaOrHangul = (point >= 0x3000 && point <= 0x30ff) || (point >= 0xac00 && point <= 0xd7a3);
        boolean emoji = point >= 0x1f300 && point <= 0x1faff;
        return Character.isIdeographic(point) || kanaOrHangul || emoji ? 2 : 1;
    }
}
