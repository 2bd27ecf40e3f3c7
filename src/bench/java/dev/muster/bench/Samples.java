package dev.muster.bench;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** Repeated measurements of one thing. */
final class Samples {
    private final List<Double> values = new ArrayList<>();

    void add(double value) {
        values.add(value);
    }

    int count() {
        return values.size();
    }

    double median() {
        Collections.sort(values);
        return (values.get((values.size() - 1) / 2) + values.get(values.size() / 2)) / 2;
    }

    /** The least value that is at or above so many percent of all. */
    double percentile(int percent) {
        Collections.sort(values);
        return values.get((values.size() * percent + 99) / 100 - 1);
    }

    /** The median, and in brackets the least and the greatest. */
    String summary(String format) {
        return String.format(
                Locale.ROOT,
                format + " (" + format + "-" + format + ")",
                median(),
                Collections.min(values),
                Collections.max(values));
    }
}
