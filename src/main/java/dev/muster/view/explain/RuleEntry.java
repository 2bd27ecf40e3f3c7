package dev.muster.view.explain;

import dev.muster.state.Labels;
import dev.muster.state.violation.Excuse;
import dev.muster.state.violation.Rule;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one rule is doing about one subject. The times are those of {@link dev.muster.log.row.RuleStateRow}.
 *
 * @param lastKnown if the state is unknown because the data is old or incomplete, what the data says
 * @param reason why it is in this state and what comes next, in sentences
 * @param summary what the rule sees
 * @param override the number of the override that applies, even if that sets nothing for this rule
 * @param notes what else a person who asks should know, in sentences
 * @param settings by key; empty if they are not known
 */
@RecordBuilder
public record RuleEntry(
        Rule rule,
        @Nullable String namespace,
        @Nullable String job,
        @Nullable String group,
        @Nullable String node,
        @Nullable String nodeName,
        @Nullable String device,
        State state,
        @Nullable State lastKnown,
        String reason,
        Excuse.@Nullable Kind excuse,
        @Nullable Instant excuseEnds,
        @Nullable Instant since,
        @Nullable Instant firesAt,
        @Nullable Instant firedAt,
        @Nullable Instant until,
        @Nullable Instant clearsAt,
        @Nullable String summary,
        @Nullable Integer override,
        List<String> notes,
        Map<String, Setting> settings) {

    /** The most pressing first. */
    public enum State {
        FIRING,
        WAITING,
        EXCUSED,
        UNKNOWN,
        QUIET,
        OFF;

        @Override
        public String toString() {
            return Labels.kebab(this);
        }
    }
}
