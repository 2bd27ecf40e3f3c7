package dev.muster.rules.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.state.job.GroupTally;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Random;
import org.junit.jupiter.api.Test;

class InstanceMarksTest {
    @Test
    void shouldListEveryDesiredOrKnownNumberThatIsNotSteady() {
        Random random = new Random(1);
        for (int round = 0; round < 5_000; round++) {
            BitSet known = new BitSet();
            known.set(0, random.nextInt(200));
            random.ints(random.nextInt(5), 0, 250).forEach(known::flip);
            BitSet steady = (BitSet) known.clone();
            random.ints(random.nextInt(100), 0, 250).forEach(steady::clear);
            int count = random.nextInt(250);
            GroupTally group = new GroupTally();
            group.known = withSpareRoom(known, random);
            group.steady = withSpareRoom(steady, random);

            BitSet expected = (BitSet) known.clone();
            expected.set(0, count);
            expected.andNot(steady);

            assertThat(InstanceMarks.unsteady(group, count))
                    .as("round %d", round)
                    .isEqualTo(expected);
            assertThat(BitSet.valueOf(group.known)).as("the stored marks").isEqualTo(known);
        }
    }

    private static byte[] withSpareRoom(BitSet bits, Random random) {
        byte[] bytes = bits.toByteArray();
        return Arrays.copyOf(bytes, bytes.length + random.nextInt(4));
    }
}
