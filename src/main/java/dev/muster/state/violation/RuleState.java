package dev.muster.state.violation;

import org.jspecify.annotations.Nullable;

/**
 * What {@code rule-states} shows of a rule and subject, beside the times of its {@link Episode}.
 *
 * @param firesAt when it will next fire if nothing changes; {@code Long.MAX_VALUE} if it will not
 * @param finding as last rendered; null before the first
 */
public record RuleState(
        Rule rule,
        Subject subject,
        @Nullable Excuse excuse,
        long firesAt,
        @Nullable Finding finding) {}
