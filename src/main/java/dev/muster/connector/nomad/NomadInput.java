package dev.muster.connector.nomad;

import dev.muster.config.BadSetting;
import dev.muster.config.Settings;
import dev.muster.model.Update;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Follows a live Nomad cluster. */
public final class NomadInput {
    private NomadInput() {}

    public static DataStream<Update> open(StreamExecutionEnvironment env, Settings settings) {
        throw new BadSetting("--nomad is not supported yet");
    }
}
