package dev.muster.input.update;

import org.jspecify.annotations.Nullable;

/**
 * One line of the journal.
 *
 * @param update a job, task, node, window or request, in the form in which the rules have applied it
 * @param carried whether it only restates what an earlier line said, for a journal that begins later than the run
 */
public record JournalEntry(Kind kind, @Nullable Update update, boolean carried) {
    /** What the line says. */
    public enum Kind {
        UPDATE,
        /** The update is no longer part of the present state, so a compaction drops it. A replay passes over this. */
        EXPIRY,
        /** The sources cannot be trusted from now on. */
        BLIND,
        TRUSTED,
        /** They can be trusted again, and updates were lost meanwhile. */
        TRUSTED_AFTER_LOSS
    }

    public static JournalEntry of(Update update) {
        return new JournalEntry(Kind.UPDATE, update, false);
    }

    public static JournalEntry expiryOf(Update update) {
        return new JournalEntry(Kind.EXPIRY, update, false);
    }

    public static JournalEntry of(Kind trust) {
        return new JournalEntry(trust, null, false);
    }

    public JournalEntry asCarried() {
        return new JournalEntry(kind, update, true);
    }
}
