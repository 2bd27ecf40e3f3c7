package dev.muster.format.aurora;

import dev.muster.format.BadInput;
import dev.muster.format.Decoded;
import dev.muster.format.Fields;
import dev.muster.format.Format;

/** Reads Aurora's updates. */
public final class AuroraFormat implements Format {
    @Override
    public String name() {
        return "aurora";
    }

    @Override
    public boolean recognizes(Fields line) {
        return false;
    }

    @Override
    public void decode(Fields line, Decoded out) {
        throw new BadInput("the aurora format is not read yet");
    }
}
