package dev.muster.format.nomad;

import dev.muster.format.BadInput;
import dev.muster.format.Decoded;
import dev.muster.format.Fields;
import dev.muster.format.Format;

/** Reads Nomad's updates. */
public final class NomadFormat implements Format {
    @Override
    public String name() {
        return "nomad";
    }

    @Override
    public boolean recognizes(Fields line) {
        return false;
    }

    @Override
    public void decode(Fields line, Decoded out) {
        throw new BadInput("the nomad format is not read yet");
    }
}
