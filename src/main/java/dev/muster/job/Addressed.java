package dev.muster.job;

import dev.muster.config.Settings;
import dev.muster.input.update.Update;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;

/**
 * An update on its way to one subtask of {@link Intake}.
 *
 * @param address a key group or, if negative, the bitwise complement of a subtask's index
 * @param races whether it comes from one of several parallel readers, and so has to be {@linkplain MergeOperator merged}
 */
record Addressed(int address, Update update, boolean races) {
    static Addressed toOwner(String key, Update update) {
        return new Addressed(KeyGroupRangeAssignment.assignToKeyGroup(key, Settings.MAX_PARALLELISM), update, false);
    }

    static Addressed toSubtask(int index, Update update) {
        return new Addressed(~index, update, false);
    }

    Addressed racing(boolean racing) {
        return racing == races ? this : new Addressed(address, update, racing);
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
