package dev.muster.view.drain;

import dev.muster.log.read.Freshness;
import dev.muster.rules.SummaryText;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the answer of a check and a plan have in common. */
public sealed interface DrainResult permits DrainAnswer, DrainPlan {
    DrainAnswer.Verdict verdict();

    Map<String, Freshness> freshness();

    /** Whether some drain may begin. */
    boolean permitsDrain();

    /** What keeps nodes from being drained, for people. */
    List<String> obstacles();

    /** Why it is worth asking again. Null if a drain may begin, or the data is a finished replay and will never change. */
    default @Nullable String waitsFor() {
        boolean ended = !freshness().isEmpty()
                && freshness().values().stream().allMatch(cluster -> cluster.state() == Freshness.State.ENDED);
        return permitsDrain() || ended ? null : SummaryText.list(obstacles());
    }
}
