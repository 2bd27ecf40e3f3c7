package dev.muster.scheduler.nomad;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What one of an allocation's tasks last complained of.
 *
 * @param message names the task
 * @param recovered whether the task runs again
 * @param nextTry when it will be restarted in place
 */
public record Trouble(
        String message, boolean recovered, @Nullable Instant nextTry) {
    void pack(Packer out) {
        out.text(message).flag(recovered).time(nextTry);
    }

    static Trouble unpack(Unpacker in) {
        return new Trouble(in.text(), in.flag(), in.time());
    }
}
