package dev.muster.view.metrics;

import static java.util.Objects.requireNonNull;

import dev.muster.view.TerminalText;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricMetadata;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The samples of one scrape. Values with equal labels add up, which is how children count under their parent. */
final class Samples {
    private static final String TOTAL = "_total";

    private final Map<Metric, Map<Labels, Double>> values = new EnumMap<>(Metric.class);

    /** Takes names and values in turn. A label without a value is left out, as Prometheus would. */
    static Labels with(Labels base, @Nullable String... pairs) {
        Labels.Builder labels = Labels.builder();
        base.forEach(label -> labels.label(label.getName(), label.getValue()));
        for (int i = 0; i < pairs.length; i += 2) {
            String value = pairs[i + 1];
            if (value != null && !value.isEmpty()) {
                // Prometheus's format would pass other control characters on, to the terminal of whoever uses curl.
                labels.label(requireNonNull(pairs[i]), TerminalText.safe(value));
            }
        }
        return labels.build();
    }

    void add(Metric metric, Labels labels, double value) {
        values.computeIfAbsent(metric, unused -> new HashMap<>()).merge(labels, value, Double::sum);
    }

    MetricSnapshots snapshots() {
        return new MetricSnapshots(values.entrySet().stream()
                .map(each -> snapshot(each.getKey(), each.getValue()))
                .toList());
    }

    private static MetricSnapshot snapshot(Metric metric, Map<Labels, Double> points) {
        String name = metric.toString();
        if (name.endsWith(TOTAL)) {
            return new CounterSnapshot(
                    new MetricMetadata(name.substring(0, name.length() - TOTAL.length()), metric.help()),
                    points.entrySet().stream()
                            .map(point -> new CounterDataPointSnapshot(point.getValue(), point.getKey(), null, 0))
                            .toList());
        }
        return new GaugeSnapshot(
                new MetricMetadata(name, metric.help()),
                points.entrySet().stream()
                        .map(point -> new GaugeDataPointSnapshot(point.getValue(), point.getKey(), null))
                        .toList());
    }
}
