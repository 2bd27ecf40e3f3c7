package dev.muster.scheduler.nomad;

import dev.muster.rules.TextOrder;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The tables of Nomad's CLI, for comparing Muster's texts with what Nomad printed. */
public final class NomadTables {
    private NomadTables() {}

    /** The rows as {@code label|text}. Nomad sorts whole rows, not labels. */
    public static List<String> sorted(Stream<Map.Entry<String, String>> rows) {
        return rows.map(row -> row.getKey() + "|" + row.getValue())
                .sorted(TextOrder.CODE_POINTS)
                .toList();
    }
}
