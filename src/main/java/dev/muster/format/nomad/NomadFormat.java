package dev.muster.format.nomad;

import dev.muster.format.Decoded;
import dev.muster.format.Fields;
import dev.muster.format.Format;
import dev.muster.format.Shape;
import dev.muster.model.JobHistory;
import dev.muster.model.NativeUpdate;
import dev.muster.model.Update;
import java.util.Set;

/** Reads the frames of Nomad's event stream. */
public final class NomadFormat implements Format {
    static final String NAME = "nomad";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Shape shape() {
        return Frame.SHAPE;
    }

    @Override
    public boolean recognizes(Fields line) {
        return Frame.isHeartbeat(line) || line.json().has("Events") || Frame.isSingleEvent(line);
    }

    @Override
    public void decode(Fields line, Decoded out) {
        if (Frame.isHeartbeat(line)) {
            return;
        }
        Frame frame = Frame.read(line, 0, out);
        // Nodes go first: why an allocation stops depends on whether its node drains.
        frame.nodes().forEach(node -> out.add(Update.of(node.node())));
        frame.jobs().forEach(news -> out.add(news.toUpdate()));
    }

    @Override
    public void step(NativeUpdate update, JobHistory history) {
        new JobStep(JobNews.of(update), history).apply(Set.copyOf(update.drainingNodes()));
    }
}
