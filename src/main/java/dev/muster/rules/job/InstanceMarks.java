package dev.muster.rules.job;

import dev.muster.rules.InstanceAvailability;
import dev.muster.state.cluster.Task;
import dev.muster.state.job.Contribution;
import dev.muster.state.job.GroupTally;
import dev.muster.state.job.Instance;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Two bitmaps over the instance numbers of a service's group: {@code known} (the instance exists) and {@code steady}
 * (it spends no budget). With them a disruption request reads only the few unsteady instances from state.
 */
final class InstanceMarks {
    /** Bounds the bitmaps' size. No group's desired count is higher. */
    private static final int NUMBERS = 100_000;

    private InstanceMarks() {}

    /** Whether an instance is missing from the bitmaps, which forces requests to scan the whole group. */
    static boolean unmarked(@Nullable Integer number, boolean present) {
        return number == null ? present : number >= NUMBERS;
    }

    /** Updates an instance's bits from its new contribution. */
    static void update(JobState jobState, Instance instance, Contribution contribution, List<Task> open) {
        Integer number = instance.number();
        if (number != null && number < NUMBERS) {
            GroupTally group = jobState.group(instance.group());
            boolean reserved = instance.reservation() != null;
            boolean steady =
                    contribution.hasTask() && !reserved && (!contribution.wanted() || servesReliably(jobState, open));
            group.known = with(group.known, number, contribution.hasTask() || reserved);
            group.steady = with(group.steady, number, steady);
        }
    }

    private static boolean servesReliably(JobState jobState, List<Task> open) {
        for (Task task : open) {
            if (InstanceAvailability.serving(task)
                    && !InstanceAvailability.unavailable(task)
                    && !InstanceAvailability.servingInDoubt(task)
                    && Uptime.warmsUpUntil(jobState, task) <= jobState.now()) {
                return true;
            }
        }
        return false;
    }

    /** Whether the group has an instance, if only one that has no task and is reserved. */
    static boolean any(GroupTally group) {
        return !BitSet.valueOf(group.known).isEmpty();
    }

    /** The numbers that are desired or have an instance, less those of steady instances. */
    static BitSet unsteady(GroupTally group, int count) {
        int wholeBytes = count / Byte.SIZE;
        byte[] all = Arrays.copyOf(group.known, Math.max(group.known.length, wholeBytes + 1));
        Arrays.fill(all, 0, wholeBytes, (byte) -1);
        all[wholeBytes] = (byte) (all[wholeBytes] | ((1 << (count % Byte.SIZE)) - 1));
        byte[] steady = Arrays.copyOf(group.steady, all.length);

        BitSet numbers = new BitSet();
        for (int at = nextDifference(all, steady, 0); at < all.length; at = nextDifference(all, steady, at + 1)) {
            for (int bits = all[at] & ~steady[at] & 0xFF; bits != 0; bits &= bits - 1) {
                numbers.set(at * Byte.SIZE + Integer.numberOfTrailingZeros(bits));
            }
        }
        return numbers;
    }

    /** The next index at which the arrays differ. It is vectorized, and needs no copy into a {@link BitSet}. */
    private static int nextDifference(byte[] one, byte[] other, int from) {
        int offset = Arrays.mismatch(one, from, one.length, other, from, other.length);
        return offset < 0 ? one.length : from + offset;
    }

    private static byte[] with(byte[] bits, int number, boolean set) {
        int at = number / Byte.SIZE;
        if (at >= bits.length && !set) {
            return bits;
        }
        byte[] grown = at < bits.length ? bits : Arrays.copyOf(bits, at + 1 + at / 8);
        int bit = 1 << (number % Byte.SIZE);
        grown[at] = (byte) (set ? grown[at] | bit : grown[at] & ~bit);
        return grown;
    }
}
