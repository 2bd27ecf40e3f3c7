package dev.muster.local;

import static java.util.Objects.requireNonNull;

import dev.muster.config.BadSetting;
import dev.muster.config.Endpoint;
import dev.muster.config.Settings;
import dev.muster.config.SettingsBuilder;
import dev.muster.job.MusterJob;
import java.io.File;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.configuration.IllegalConfigurationException;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.runtime.state.CheckpointStorageLoader;
import org.apache.flink.runtime.state.StateBackendLoader;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.DynamicCodeLoadingException;
import org.jspecify.annotations.Nullable;

/** Finds what is wrong with the settings of a run, without starting one. Each method throws a {@link BadSetting}. */
public final class SettingsCheck {
    private SettingsCheck() {}

    /** Builds the job and looks for the files that it will read. It writes nothing, and contacts no server. */
    public static void offline(Settings settings) {
        files(settings);
        Configuration flink = new Configuration();
        // The connectors leave the network alone when they build a job for other machines.
        flink.set(DeploymentOptions.TARGET, "remote");
        // A settings file may leave the input to the command line.
        Settings whole = settings.inputs().isEmpty() && !settings.live()
                ? SettingsBuilder.builder(settings)
                        .inputs(List.of(new Endpoint.Standard()))
                        .build()
                : settings;
        checkingFlinkOptions(settings, () -> {
            StreamExecutionEnvironment env = new StreamExecutionEnvironment(flink);
            MusterJob.wire(env, whole);
            stateStorage(env.getConfiguration());
            return env.getStreamGraph();
        });
    }

    /** Loads the state backend and the checkpoint storage by their names, which Flink does only once it starts the job. */
    public static void stateStorage(ReadableConfig flink) {
        ClassLoader classes = SettingsCheck.class.getClassLoader();
        try {
            StateBackendLoader.loadStateBackendFromConfig(flink, classes, null);
            CheckpointStorageLoader.fromConfig(flink, classes, null);
        } catch (DynamicCodeLoadingException | IllegalConfigurationException | IOException e) {
            throw new BadSetting("Flink's options: " + e.getMessage());
        }
    }

    /** Checks settings that are to replace those of a running job, as a start with them would. */
    static void reload(Settings running, Settings next) {
        Map<String, Function<Settings, Object>> fixed = new LinkedHashMap<>();
        fixed.put("cluster", Settings::clusterName);
        fixed.put("state", settings -> Optional.ofNullable(settings.state()));
        fixed.put("output", Settings::output);
        fixed.put("input", settings -> Set.copyOf(settings.inputs()));
        for (String name : running.schedulers().keySet()) {
            fixed.put(
                    "whether " + name + ".url is set",
                    settings -> requireNonNull(settings.schedulers().get(name)).followed());
        }
        fixed.forEach((name, value) -> {
            if (!value.apply(running).equals(value.apply(next))) {
                throw new BadSetting("a reload cannot change " + name);
            }
        });
        if (Configuration.fromMap(next.flink()).contains(StateRecoveryOptions.SAVEPOINT_PATH)) {
            throw new BadSetting("a reload would go back to " + StateRecoveryOptions.SAVEPOINT_PATH.key());
        }
        files(next);
        checkingFlinkOptions(next, () -> MusterJob.wire(StreamExecutionEnvironment.createLocalEnvironment(), next));
    }

    /** Checks the credential files. A job would start without them, but could not read its source or send alerts. */
    private static void files(Settings settings) {
        Map<String, @Nullable String> files = new LinkedHashMap<>();
        settings.schedulers().values().forEach(connection -> files.putAll(connection.files()));
        files.put("kafka.propertiesFile", settings.kafka().propertiesFile());
        files.put("alerts.passwordFile", settings.alerts().passwordFile());
        files.put("alerts.tokenFile", settings.alerts().tokenFile());
        files.put("alerts.caCert", settings.alerts().caCert());
        files.forEach((key, path) -> {
            // The message leaves the path out: a secret is easily put where its path belongs.
            if (path != null && !(new File(path).isFile() && new File(path).canRead())) {
                throw new BadSetting(key + " names no file that can be read here");
            }
        });
    }

    /** Turns the exception that Flink throws on first reading a malformed option into a {@link BadSetting}. */
    static <T> T checkingFlinkOptions(Settings settings, Supplier<T> step) {
        try {
            return step.get();
        } catch (IllegalArgumentException e) {
            if (settings.flink().isEmpty()) {
                throw e;
            }
            throw new BadSetting("-D: " + e.getMessage());
        }
    }
}
