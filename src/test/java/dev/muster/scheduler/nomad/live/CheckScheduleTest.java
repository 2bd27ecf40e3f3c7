package dev.muster.scheduler.nomad.live;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.scheduler.nomad.CheckReport;
import dev.muster.state.cluster.JobId;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Runs the schedule of 60,000 allocations on 2,000 nodes at the default rate, on a simulated clock. */
class CheckScheduleTest {
    private static final long SECOND = Duration.ofSeconds(1).toNanos();
    private static final long PAUSE = SECOND / 200;

    private final CheckSchedule schedule = new CheckSchedule(Duration.ofSeconds(10));
    private final List<CheckTarget> targets = new ArrayList<>();
    private final Set<String> frozen = new HashSet<>();
    private final Set<CheckTarget> failing = new HashSet<>();
    private final Map<CheckTarget, Long> answered = new HashMap<>();
    private final Set<CheckTarget> unknown = new HashSet<>();
    private final Deque<Map.Entry<Long, CheckTarget>> hanging = new ArrayDeque<>();
    private long now;

    CheckScheduleTest() {
        for (int i = 0; i < 60_000; i++) {
            add("n" + i % 2_000, CheckReport.unknown("a" + i));
        }
    }

    private CheckTarget add(String node, CheckReport report) {
        CheckTarget target = new CheckTarget(new JobId("default", "web"), node, null, null, report);
        targets.add(target);
        schedule.add(target, now);
        return target;
    }

    private void run(int seconds) {
        for (long end = now + seconds * SECOND; now < end; now += PAUSE) {
            while (!hanging.isEmpty() && hanging.element().getKey() <= now) {
                unknown.addAll(schedule.unanswered(hanging.remove().getValue(), now));
            }
            CheckTarget target = schedule.next(now);
            if (target != null && frozen.contains(target.node)) {
                hanging.add(Map.entry(now + 5 * SECOND, target));
                assertThat(hanging.size()).isLessThanOrEqualTo(CheckSchedule.MAX_CALLS);
            } else if (target != null) {
                answered.put(target, now);
                unknown.remove(target);
                schedule.answered(target, !failing.contains(target), now);
            }
        }
    }

    @Test
    void shouldAskForEveryAllocationInFiveMinutes() {
        run(300);

        assertThat(answered.size()).isEqualTo(60_000);
    }

    @Test
    void shouldAskForThoseThatFailOrStartWithoutWaitingForTheRest() {
        failing.add(targets.get(0));
        run(100);
        CheckTarget starting = add("n7", CheckReport.starting("new"));
        run(1);

        assertThat(answered.get(targets.get(0))).isGreaterThan(now - 11 * SECOND);
        assertThat(answered.containsKey(starting)).isTrue();
    }

    @Test
    void shouldNotStarveBehindFrozenNodesAndShouldReturnToThem() {
        IntStream.range(0, 500).forEach(node -> frozen.add("n" + node));
        run(300);

        assertThat(answered.size()).isEqualTo(45_000);
        assertThat(unknown.size()).isEqualTo(15_000);

        frozen.clear();
        run(300);

        assertThat(unknown.size()).isZero();
    }

    @Test
    void shouldForgetWhatHasStoppedEvenOnAFrozenNode() {
        frozen.add("n0");
        run(20);
        targets.forEach(target -> target.retired = true);
        answered.clear();
        run(30);

        assertThat(answered.size()).isZero();
        assertThat(schedule.calling()).isFalse();
    }
}
