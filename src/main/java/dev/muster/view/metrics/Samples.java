package dev.muster.view.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The samples of one scrape, in Prometheus's text format. Values with equal labels add up, which is how children count
 * under their parent.
 *
 * <p>Several metrics share each label set, which is held once and numbered here. Prometheus's own client checks and
 * sorts the labels of every sample, and takes seconds for a large cluster.
 */
public final class Samples {
    public static final String CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8";

    private final Map<LabelSet.Text, Integer> numbers = new HashMap<>();
    private final List<byte[]> labelSets = new ArrayList<>();
    private final Map<Metric, Family> families = new EnumMap<>(Metric.class);

    /** One metric's values, by the number of their label set. */
    private static final class Family {
        final BitSet present = new BitSet();
        double[] values = {};

        void add(int number, double value) {
            if (number >= values.length) {
                values = Arrays.copyOf(values, number + number / 2 + 1);
            }
            values[number] = present.get(number) ? values[number] + value : value;
            present.set(number);
        }
    }

    Samples() {}

    void add(Metric metric, LabelSet labels, double value) {
        int number = numbers.computeIfAbsent(labels.text(), text -> {
            labelSets.add(text.utf8);
            return labelSets.size() - 1;
        });
        families.computeIfAbsent(metric, unused -> new Family()).add(number, value);
    }

    /** Sorted by name. The series of a metric are not: the format does not ask for it, and it would double the cost. */
    public void writeTo(OutputStream out) throws IOException {
        Map<Double, byte[]> endings = new HashMap<>();
        for (Metric metric : families.keySet().stream()
                .sorted(Comparator.comparing(Metric::toString))
                .toList()) {
            String type = metric.toString().endsWith("_total") ? "counter" : "gauge";
            out.write(("# HELP " + metric + " " + metric.help() + "\n# TYPE " + metric + " " + type + "\n")
                    .getBytes(UTF_8));
            byte[] name = metric.toString().getBytes(UTF_8);
            Family family = requireNonNull(families.get(metric));
            for (int i = family.present.nextSetBit(0); i >= 0; i = family.present.nextSetBit(i + 1)) {
                out.write(name);
                out.write(labelSets.get(i));
                out.write(endings.computeIfAbsent(family.values[i], Samples::ending));
            }
        }
    }

    private static byte[] ending(double value) {
        String number = Double.isInfinite(value) ? (value > 0 ? "+Inf" : "-Inf") : Double.toString(value);
        return (' ' + number + '\n').getBytes(UTF_8);
    }
}
