package dev.muster.view.metrics;

import static java.util.Objects.requireNonNull;

import dev.muster.view.TerminalText;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The labels of a series. Each is escaped once, however many sets are derived from this one. */
final class LabelSet {
    static final LabelSet EMPTY = new LabelSet(List.of());

    /** Each as {@code name="value"}, sorted. */
    private final List<String> labels;

    private @Nullable Text text;

    /** The labels as they follow a metric's name in the text format. */
    static final class Text {
        final byte[] utf8;
        private final int hash;

        private Text(String text) {
            utf8 = text.getBytes(StandardCharsets.UTF_8);
            hash = text.hashCode();
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Text that && Arrays.equals(utf8, that.utf8);
        }

        @Override
        public int hashCode() {
            return hash;
        }
    }

    private LabelSet(List<String> labels) {
        this.labels = labels;
    }

    /** Takes new names and their values in turn. A label without a value is left out, as Prometheus would. */
    LabelSet with(@Nullable String... pairs) {
        List<String> all = new ArrayList<>(labels.size() + pairs.length / 2);
        all.addAll(labels);
        for (int i = 0; i < pairs.length; i += 2) {
            String value = pairs[i + 1];
            if (value != null && !value.isEmpty()) {
                all.add(requireNonNull(pairs[i]) + "=\"" + escape(value) + '"');
            }
        }
        all.sort(null);
        return new LabelSet(all);
    }

    /** The format would pass control characters on, to the terminal of whoever uses curl, so those are spelled out. */
    private static String escape(String value) {
        return TerminalText.safe(value).replace("\\", "\\\\").replace("\"", "\\\"");
    }

    Text text() {
        if (text == null) {
            text = new Text(labels.isEmpty() ? "" : '{' + String.join(",", labels) + '}');
        }
        return text;
    }
}
