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
 * Two bits for each number in a service's group: whether it has an instance, and whether that is <em>steady</em>, so
 * that it can spend no budget. A disruption request then looks only at the few that are not.
 */
final class InstanceMarks {
    /** No group can want a higher number, and a bit for each up to any number would be megabytes. */
    private static final int NUMBERS = 100_000;

    private InstanceMarks() {}

    /** Whether an instance has no bits, and so makes a request look at the whole group. */
    static boolean unmarked(@Nullable Integer number, boolean present) {
        return number == null ? present : number >= NUMBERS;
    }

    /** Follows an instance's new contribution. */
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

    /** Compares many bytes at once. To make a {@link BitSet} of a large group's marks costs as much as a request. */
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
