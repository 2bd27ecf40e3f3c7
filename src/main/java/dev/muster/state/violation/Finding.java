package dev.muster.state.violation;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a rule saw at the instant it fired. The figures that the rule does not have are null.
 *
 * @param summary one sentence: what, how many, where and why
 * @param nodes some of the nodes involved, where the subject is not a node
 * @param cause the one of {@code causes} that is to blame. It is a label of the alert, so an episode that an older
 *     release fired must stay without
 */
@RecordBuilder
public record Finding(
        String summary,
        @Nullable Integer desired,
        @Nullable Integer available,
        @Nullable Integer unavailable,
        @Nullable Integer maxUnavailable,
        @Nullable Map<String, Integer> causes,
        @Nullable List<String> jobs,
        @Nullable List<String> nodes,
        @Nullable String cause) {

    public static FindingBuilder of(String summary) {
        return FindingBuilder.builder().summary(summary);
    }
}
