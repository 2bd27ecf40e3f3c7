package dev.muster.view.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The samples of one scrape, in Prometheus's text format. Values with equal labels add up, which is how children count
 * under their parent.
 *
 * <p>Several metrics share each label set, which is encoded once here. Prometheus's own client checks,
 * sorts and encodes the labels of every sample, and takes seconds for a large cluster.
 */
final class Samples {
    static final String CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8";

    private final Map<String, Map<Metric, Double>> byLabels = new LinkedHashMap<>();

    void add(Metric metric, LabelSet labels, double value) {
        byLabels.computeIfAbsent(labels.toString(), unused -> new EnumMap<>(Metric.class))
                .merge(metric, value, Double::sum);
    }

    /** Sorted by name. The series of a metric are not: the format does not ask for it, and it would double the cost. */
    byte[] text() {
        Map<Metric, Family> families = new EnumMap<>(Metric.class);
        Map<Double, byte[]> endings = new HashMap<>();
        byLabels.forEach((text, values) -> {
            byte[] labels = text.getBytes(UTF_8);
            values.forEach((metric, value) -> families.computeIfAbsent(metric, Family::new)
                    .add(labels, endings.computeIfAbsent(value, Samples::ending)));
        });
        ByteBuffer text = ByteBuffer.allocate(
                families.values().stream().mapToInt(family -> family.length).reduce(0, Math::addExact));
        families.values().stream()
                .sorted(Comparator.comparing(family -> family.metric.toString()))
                .forEach(family -> family.parts.forEach(text::put));
        return text.array();
    }

    private static byte[] ending(double value) {
        String number = Double.isInfinite(value) ? (value > 0 ? "+Inf" : "-Inf") : Double.toString(value);
        return (' ' + number + '\n').getBytes(UTF_8);
    }

    /** The lines of one metric, as parts that are shared, so that the text is copied only once. */
    private static final class Family {
        final Metric metric;
        final byte[] name;
        final List<byte[]> parts = new ArrayList<>();
        int length;

        Family(Metric metric) {
            this.metric = metric;
            this.name = metric.toString().getBytes(UTF_8);
            String type = metric.toString().endsWith("_total") ? "counter" : "gauge";
            parts.add(("# HELP " + metric + " " + metric.help() + "\n# TYPE " + metric + " " + type + "\n")
                    .getBytes(UTF_8));
            length = parts.get(0).length;
        }

        void add(byte[] labels, byte[] ending) {
            Collections.addAll(parts, name, labels, ending);
            length += name.length + labels.length + ending.length;
        }
    }
}
