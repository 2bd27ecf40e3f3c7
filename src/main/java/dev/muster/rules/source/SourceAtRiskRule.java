package dev.muster.rules.source;

import dev.muster.input.update.SourceStatus;
import dev.muster.log.row.SourceState;
import dev.muster.rules.RuleContext;
import dev.muster.rules.RuleSettings;
import dev.muster.rules.Verdict;
import dev.muster.rules.ViolationLifecycle;
import dev.muster.rules.ViolationRule;
import dev.muster.state.violation.Episode;
import dev.muster.state.violation.Finding;
import dev.muster.state.violation.Rule;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The {@code source-at-risk} rule: a source works, but may soon not, or has lost updates that a person must restore. */
public final class SourceAtRiskRule extends ViolationRule {
    public SourceAtRiskRule() {
        super(Rule.SOURCE_AT_RISK, RuleSettings.waiting(Duration.ofMinutes(5)));
    }

    /** The episode after this instant. Only a live source can tell that its risk has passed. */
    static @Nullable Episode judge(
            ViolationLifecycle lifecycle,
            @Nullable Episode before,
            List<SourceStatus> sources,
            SourceState state,
            RuleContext context) {
        List<String> risks = new ArrayList<>();
        for (SourceStatus source : sources) {
            if (source.risk() != null) {
                risks.add("Muster may lose sight of %s: %s.".formatted(source.source(), source.risk()));
            }
            if (source.incomplete()) {
                risks.add(
                        "Messages of %s were deleted unread, so jobs may be unknown. Send everything again, and then a heartbeat with \"complete\": true."
                                .formatted(source.source()));
            }
        }
        if (risks.isEmpty() && state != SourceState.LIVE && lifecycle.settings().enabled()) {
            return before;
        }
        return lifecycle.judge(
                before,
                Verdict.of(
                        !risks.isEmpty(),
                        () -> Finding.of(String.join(" ", risks)).build()),
                context);
    }
}
