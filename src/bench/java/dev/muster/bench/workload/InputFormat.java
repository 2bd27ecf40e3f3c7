package dev.muster.bench.workload;

import java.io.IOException;
import java.io.OutputStream;

/** The formats in which a story can be told. */
public enum InputFormat {
    MUSTER,
    NOMAD;

    Feed feed(OutputStream out) throws IOException {
        return switch (this) {
            case MUSTER -> new MusterFeed(out);
            case NOMAD -> new NomadFeed(out);
        };
    }

    @Override
    public String toString() {
        return Feed.label(this);
    }
}
