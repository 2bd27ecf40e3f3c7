package dev.muster.scheduler.nomad.live;

import dev.muster.config.Settings;
import dev.muster.input.update.Update;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Follows a live Nomad cluster. */
public final class NomadInput {
    private NomadInput() {}

    public static DataStream<Update> open(StreamExecutionEnvironment env, Settings settings) {
        // The reader emits its own watermarks: only it knows when silence means that nothing has happened.
        return env.fromSource(
                        new NomadSource(settings.nomad()),
                        WatermarkStrategy.noWatermarks(),
                        "nomad",
                        TypeInformation.of(Update.class))
                .uid("source-nomad")
                .setParallelism(1);
    }
}
