package dev.muster.cli;

import dev.muster.config.BadSetting;
import dev.muster.config.Endpoint;
import dev.muster.config.Settings;
import dev.muster.job.JobOptions;
import dev.muster.job.MusterJob;
import dev.muster.local.ClusterNameCheck;
import dev.muster.local.ReplacedJob;
import dev.muster.local.SettingsCheck;
import dev.muster.log.sink.folder.FolderOutput;
import java.nio.file.Path;
import java.util.Arrays;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import picocli.CommandLine;

/**
 * The jar's entry point for {@code flink run}, the REST API and application mode.
 *
 * <p>It throws and never exits: through the REST API it runs inside the JobManager.
 */
public final class ClusterMain {
    private ClusterMain() {}

    public static void main(String[] args) throws Exception {
        Settings settings = settings(args);
        StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
        MusterJob.wire(env, settings);
        SettingsCheck.stateStorage(env.getConfiguration());
        ReplacedJob replaced = ReplacedJob.find(env.getConfiguration());
        ClusterNameCheck.check(settings, env.getConfiguration(), replaced);
        if (replaced != null) {
            replaced.checkSlotsFor(env.getParallelism());
        }
        if (settings.output() instanceof Endpoint.Local folder) {
            // With high availability this method runs again after a failover, and then the output is the job's own.
            FolderOutput.prepare(
                    Path.of(folder.path()), settings.clusterName(), JobOptions.mayResume(env.getConfiguration()));
        }
        env.execute(ClusterNameCheck.jobName(settings));
    }

    static Settings settings(String... args) {
        RunOptions options = new RunOptions();
        int skipped = args.length > 0 && args[0].equals("run") ? 1 : 0;
        try {
            new CommandLine(options).setExpandAtFiles(false).parseArgs(Arrays.copyOfRange(args, skipped, args.length));
        } catch (CommandLine.ParameterException e) {
            throw new BadSetting(String.valueOf(e.getMessage()));
        }
        Settings settings = options.settings();
        if (settings.output() instanceof Endpoint.Standard) {
            throw new BadSetting("--output must be a folder or kafka://HOST:PORT/PREFIX on a Flink cluster");
        }
        if (settings.inputs().contains(new Endpoint.Standard())) {
            throw new BadSetting("--input - works only in a local run");
        }
        if (settings.state() != null) {
            throw new BadSetting(
                    "--state works only in a local run; on a Flink cluster resume with flink run -s SAVEPOINT");
        }
        return settings;
    }
}
