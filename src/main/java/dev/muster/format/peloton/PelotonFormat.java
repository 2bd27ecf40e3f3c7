package dev.muster.format.peloton;

import dev.muster.format.BadInput;
import dev.muster.format.Decoded;
import dev.muster.format.Fields;
import dev.muster.format.Format;

/** Reads Peloton's updates. */
public final class PelotonFormat implements Format {
    @Override
    public String name() {
        return "peloton";
    }

    @Override
    public boolean recognizes(Fields line) {
        return false;
    }

    @Override
    public void decode(Fields line, Decoded out) {
        throw new BadInput("the peloton format is not read yet");
    }
}
