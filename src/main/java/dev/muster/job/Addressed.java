package dev.muster.job;

import dev.muster.config.Settings;
import dev.muster.input.update.Update;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;

/**
 * An update on its way to one subtask of {@link Intake}.
 *
 * @param address a key group or, if negative, the bitwise complement of a subtask's index
 */
record Addressed(int address, Update update) {
    static Addressed toOwner(int keyHash, Update update) {
        return new Addressed(
                KeyGroupRangeAssignment.computeKeyGroupForKeyHash(keyHash, Settings.MAX_PARALLELISM), update);
    }

    static Addressed toSubtask(int index, Update update) {
        return new Addressed(~index, update);
    }

    /** The subtask that Flink gives the key group's state to. It may run fewer subtasks than were asked for. */
    static int subtask(int address, int subtasks) {
        return address < 0
                ? ~address % subtasks
                : KeyGroupRangeAssignment.computeOperatorIndexForKeyGroup(Settings.MAX_PARALLELISM, subtasks, address);
    }

    boolean isFirstCopy() {
        return address == ~0;
    }
}
