package dev.muster.format.armada;

import dev.muster.format.BadInput;
import dev.muster.format.Decoded;
import dev.muster.format.Fields;
import dev.muster.format.Format;

/** Reads Armada's updates. */
public final class ArmadaFormat implements Format {
    @Override
    public String name() {
        return "armada";
    }

    @Override
    public boolean recognizes(Fields line) {
        return false;
    }

    @Override
    public void decode(Fields line, Decoded out) {
        throw new BadInput("the armada format is not read yet");
    }
}
