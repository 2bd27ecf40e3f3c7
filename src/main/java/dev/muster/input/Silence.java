package dev.muster.input;

import dev.muster.state.Stamp;
import dev.muster.state.sla.LabelMatcher;
import dev.muster.state.sla.Window;
import java.util.List;
import java.util.Optional;

/** Reads a silence as Alertmanager's API gives it. */
public final class Silence {
    private static final String PREFIX = "maintenance";

    private Silence() {}

    /**
     * The window that a silence stands for, if its comment says so.
     *
     * @throws BadInput if it says so and cannot be read
     */
    public static Optional<Window> window(Fields silence) {
        if (!silence.get("comment").prose().stripLeading().regionMatches(true, 0, PREFIX, 0, PREFIX.length())) {
            return Optional.empty();
        }
        List<LabelMatcher> matchers = silence.get("matchers").list(Silence::matcher);
        if (matchers.isEmpty()) {
            throw silence.get("matchers").mustBe("a list that is not empty");
        }
        return Optional.of(Window.of(
                        silence.get("id").id(),
                        new Stamp(0, silence.get("updatedAt").time()))
                .from(silence.get("startsAt").time().toEpochMilli())
                .until(silence.get("endsAt").time().toEpochMilli())
                .matchers(matchers)
                .reason(silence.get("comment").message())
                .silence(true)
                .build());
    }

    public static LabelMatcher matcher(Fields matcher) {
        return new LabelMatcher(
                matcher.get("name").id(),
                matcher.get("value").operand(),
                matcher.get("isRegex").bool(false),
                !matcher.get("isEqual").bool(true));
    }
}
