package dev.muster.scheduler.nomad;

import dev.muster.input.Decoded;
import dev.muster.input.Fields;
import dev.muster.input.Projection;
import dev.muster.input.update.JobHistory;
import dev.muster.input.update.NativeUpdate;
import dev.muster.input.update.Update;
import dev.muster.log.Json;
import dev.muster.scheduler.LiveScheduler;
import dev.muster.scheduler.Setting;
import dev.muster.scheduler.nomad.live.NomadSettings;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/** Reads the frames of Nomad's event stream, or follows a cluster through its API. */
public final class NomadScheduler implements LiveScheduler {
    static final String NAME = "nomad";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Projection projection() {
        return Frame.PROJECTION;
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
        frame.jobs().forEach(changes -> out.add(changes.toUpdate()));
    }

    @Override
    public void step(NativeUpdate update, JobHistory history) {
        new JobStep(JobChanges.of(update), history).apply(Set.copyOf(update.drainingNodes()));
    }

    @Override
    public String payloadToJson(byte[] payload) {
        return Json.write(JobChanges.unpack(payload));
    }

    @Override
    public byte[] payloadFromJson(String json) {
        return Json.read(json, JobChanges.class).pack();
    }

    @Override
    public Connection connection(Setting root, Duration retention) {
        return NomadSettings.read(root, retention);
    }

    @Override
    public List<String> sections() {
        return NomadSettings.SECTIONS;
    }
}
