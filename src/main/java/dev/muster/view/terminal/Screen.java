package dev.muster.view.terminal;

import dev.muster.log.Json;
import dev.muster.log.read.Freshness;
import dev.muster.view.terminal.Text.Tone;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Prints lines and tables. Everything passes through {@link Text}, which escapes control characters in names. */
public final class Screen {
    private static final int MAX_ROWS = 20;

    /** A longer value shifts only the rest of its own row, and does not widen the column. */
    private static final int WIDEST_COLUMN = 60;

    private final PrintWriter out;
    private final boolean colour;
    private final boolean all;

    /** Without {@code all}, a long table is cut, and says so. */
    public Screen(PrintWriter out, boolean colour, boolean all) {
        this.out = out;
        this.colour = colour;
        this.all = all;
    }

    /** Prints a value as one line of JSON. Control characters become JSON escapes, so it is safe and still valid. */
    public void json(Object value) {
        line(Json.write(value));
    }

    void line(Object... pieces) {
        out.println(Arrays.stream(pieces)
                .map(piece -> Text.of(piece).render(colour))
                .collect(Collectors.joining())
                .stripTrailing());
    }

    void heading(String title) {
        line();
        line(Tone.STRONG.of(title));
    }

    /** Prints a titled table, unless it is empty. The header's columns are separated by bars. */
    <T> void table(String title, String header, List<T> items, Function<T, List<?>> cells) {
        if (items.isEmpty()) {
            return;
        }
        heading(title);
        List<List<?>> rows = new ArrayList<>();
        rows.add(Arrays.stream(header.split("\\|", -1)).map(Tone.FAINT::of).toList());
        shown(items, MAX_ROWS).forEach(item -> rows.add(cells.apply(item)));
        columns(rows, "  ");
        rest(items, MAX_ROWS, "");
    }

    void columns(List<? extends List<?>> rows, String separator) {
        Map<Integer, Integer> widths = new HashMap<>();
        for (List<?> row : rows) {
            for (int i = 0; i < row.size(); i++) {
                int width = Text.of(row.get(i)).width();
                widths.merge(i, width > WIDEST_COLUMN ? 0 : width, Math::max);
            }
        }
        for (List<?> row : rows) {
            List<Object> pieces = new ArrayList<>();
            for (int i = 0; i < row.size(); i++) {
                Text cell = Text.of(row.get(i));
                pieces.add(cell);
                if (i < row.size() - 1) {
                    pieces.add(" ".repeat(Math.max(0, widths.getOrDefault(i, 0) - cell.width())) + separator);
                }
            }
            line(pieces.toArray());
        }
    }

    <T> List<T> shown(List<T> items, int most) {
        return all || items.size() <= most ? items : items.subList(0, most);
    }

    /** Says how many items {@link #shown} left out. */
    void rest(List<?> items, int most, String what) {
        int left = items.size() - shown(items, most).size();
        if (left > 0) {
            line(Tone.FAINT.of("... and " + left + " more" + what + "; --all lists them"));
        }
    }

    /** The name is empty while no run has named itself in the output. */
    void freshness(String cluster, Freshness freshness) {
        Tone tone = switch (freshness.state()) {
            case LIVE -> Tone.GOOD;
            case ENDED, PAST, PARTIAL -> Tone.WARNING;
            case CATCHING_UP, STALE, UNKNOWN -> Tone.BAD;
        };
        Text verdict = tone.of(freshness.text() + ".");
        if (cluster.isEmpty()) {
            line(verdict);
        } else {
            line("Cluster ", Tone.STRONG.of(cluster), ". ", verdict);
        }
    }
}
