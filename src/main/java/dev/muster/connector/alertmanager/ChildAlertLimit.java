package dev.muster.connector.alertmanager;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.rules.Counts;
import dev.muster.rules.SummaryText;
import dev.muster.serial.CompactType;
import dev.muster.state.cluster.JobId;
import dev.muster.state.violation.ChildAlert;
import dev.muster.state.violation.Finding;
import dev.muster.state.violation.Overflow;
import dev.muster.state.violation.Subject;
import dev.muster.state.violation.Violation;
import dev.muster.state.violation.ViolationBuilder;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/**
 * Passes on at most {@link #LIMIT} firing violations of one rule and severity among one parent's children. It counts the rest in an
 * overflow violation on the parent, one for each set of owner's labels, so that routes still apply.
 *
 * <p>A counted child stays counted, and newcomers join an overflow for as long as it lasts. Handing out the places that
 * become free would send every child of a moving backlog in turn.
 *
 * <p>A key's state is gone once none of its violations fires.
 */
final class ChildAlertLimit extends KeyedProcessFunction<String, Violation, Violation> {
    private static final long serialVersionUID = 1L;

    static final int LIMIT = 20;

    /** The label that keeps an overflow apart from the parent's own alert of that rule. */
    static final String OVERFLOW = "overflow";

    /** The firing violations, by their label set. */
    private transient MapState<String, ChildAlert> children;

    /** How many of those were passed on. */
    private transient ValueState<Integer> passed;

    /** By their label set. */
    private transient MapState<String, Overflow> overflows;

    /** The rule, the severity and the parent. Savepoints hold it, so its format must not change. */
    static String key(Violation violation) {
        return isLimited(violation)
                ? violation.rule() + " " + violation.severity() + " "
                        + parent(violation).key()
                : "";
    }

    /** A count that rises notifies nobody, so a paging rule's alerts are never folded into one. */
    private static boolean isLimited(Violation violation) {
        return violation.parent() != null
                && !Alert.PAGING_RULES.contains(violation.rule().alertName());
    }

    @Override
    public void open(OpenContext context) {
        children = getRuntimeContext()
                .getMapState(new MapStateDescriptor<>("children", Types.STRING, CompactType.of(ChildAlert.class)));
        passed = getRuntimeContext().getState(new ValueStateDescriptor<>("passed", Types.INT));
        overflows = getRuntimeContext()
                .getMapState(new MapStateDescriptor<>("overflows", Types.STRING, CompactType.of(Overflow.class)));
    }

    @Override
    public void processElement(Violation violation, Context context, Collector<Violation> out) throws Exception {
        if (!isLimited(violation)) {
            out.collect(violation);
            return;
        }
        String labels = Alert.key(violation);
        ChildAlert before = children.get(labels);
        ChildAlert after = violation.firing() ? place(violation, before) : null;
        if (after == null) {
            children.remove(labels);
        } else {
            children.put(labels, after);
        }
        if (isCounted(before) || isCounted(after)) {
            count(violation, before, after, out);
        } else {
            int taken = taken() + change(before, after, ChildAlert.PASSED);
            passed.update(taken == 0 ? null : taken);
            out.collect(violation);
        }
    }

    private ChildAlert place(Violation child, @Nullable ChildAlert before) throws Exception {
        if (before == ChildAlert.PASSED
                || (before == null && taken() < LIMIT && !overflows.contains(Alert.key(onParent(child))))) {
            return ChildAlert.PASSED;
        }
        return child.until() == null ? ChildAlert.COUNTED : ChildAlert.CLEARING;
    }

    /** Updates the child's overflow and emits its violation, which clears and resolves together with its last child. */
    private void count(
            Violation child, @Nullable ChildAlert before, @Nullable ChildAlert after, Collector<Violation> out)
            throws Exception {
        Violation onParent = onParent(child);
        String labels = Alert.key(onParent);
        Overflow old =
                requireNonNullElse(overflows.get(labels), new Overflow(0, 0, child.since(), child.firedAt(), ""));
        int holding = change(before, after, ChildAlert.COUNTED);
        Overflow overflow = new Overflow(
                old.count() + holding + change(before, after, ChildAlert.CLEARING),
                old.holding() + holding,
                old.since(),
                old.firedAt(),
                before == null ? child.finding().summary() : old.latest());
        if (overflow.count() == 0) {
            overflows.remove(labels);
        } else {
            overflows.put(labels, overflow);
        }
        out.collect(describe(onParent, overflow));
        if (before == null) {
            // An episode that fired before its parent was known has been passed on already, so withdraw that alert.
            out.collect(ViolationBuilder.builder(child)
                    .until(child.firedAt())
                    .resolvedAt(child.firedAt())
                    .build());
        }
    }

    private static Violation describe(Violation onParent, Overflow overflow) {
        Map<String, String> annotations = new HashMap<>(onParent.annotations());
        annotations.put("count", Integer.toString(overflow.count()));
        String summary = "Children of %s have %s without an alert. The last to fire: %s"
                .formatted(
                        parent(onParent),
                        SummaryText.count(overflow.count(), onParent.rule() + " violation"),
                        overflow.latest());
        return ViolationBuilder.builder(onParent)
                .finding(Finding.of(summary).build())
                .annotations(annotations)
                .since(overflow.since())
                .firedAt(overflow.firedAt())
                .until(overflow.holding() == 0 ? onParent.until() : null)
                .resolvedAt(overflow.count() == 0 ? onParent.resolvedAt() : null)
                .build();
    }

    private int taken() throws IOException {
        return requireNonNullElse(passed.value(), 0);
    }

    private static boolean isCounted(@Nullable ChildAlert child) {
        return child == ChildAlert.COUNTED || child == ChildAlert.CLEARING;
    }

    private static int change(@Nullable ChildAlert before, @Nullable ChildAlert after, ChildAlert kind) {
        return Counts.one(after == kind) - Counts.one(before == kind);
    }

    /** The child's violation with the labels of its overflow. */
    private static Violation onParent(Violation child) {
        Map<String, String> labels = new HashMap<>(child.labels());
        labels.put(OVERFLOW, "true");
        return ViolationBuilder.builder(child)
                .subject(Subject.of(parent(child)).build())
                .labels(labels)
                .finding(Finding.of("").build())
                .present(null)
                .build();
    }

    private static JobId parent(Violation violation) {
        return new JobId(requireNonNull(violation.subject().namespace()), requireNonNull(violation.parent()));
    }
}
