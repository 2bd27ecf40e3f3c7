package dev.muster.state.violation;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a rule sees at one instant. The figures that the rule does not have are null.
 *
 * @param summary one sentence: what, how many, where and why
 * @param nodes some of the nodes involved, where the subject is not a node
 * @param cause the main one of {@code causes}. It stays null for an episode fired by an older release, since adding a
 *     label would change the alert's identity
 * @param downSince when the shortfall began, before any excuse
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
        @Nullable String cause,
        @Nullable Long downSince) {

    public static FindingBuilder of(String summary) {
        return FindingBuilder.builder().summary(summary);
    }
}
