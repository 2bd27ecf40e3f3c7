package dev.muster.job;

import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.HighAvailabilityOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.configuration.StateRecoveryOptions;

/** What a launcher knows about this start of the job. These are Flink options, so that a script can pass them too. */
public final class JobOptions {
    /** The job resumes from older state than its newest, so the output may have committed rows that the state lacks. */
    public static final ConfigOption<Boolean> FALLING_BACK =
            ConfigOptions.key("muster.falling-back").booleanType().defaultValue(false);

    /** The epoch of a start without state, in place of the present time. */
    public static final ConfigOption<Long> EPOCH =
            ConfigOptions.key("muster.epoch").longType().noDefaultValue();

    /** The id of the running Flink job whose savepoint this one will resume from. */
    public static final ConfigOption<String> REPLACED_JOB =
            ConfigOptions.key("muster.replaced-job").stringType().noDefaultValue();

    private JobOptions() {}

    /** Whether Flink may restore state at this start: from a savepoint or checkpoint that is named, or from the high-availability store. */
    public static boolean mayResume(ReadableConfig flink) {
        return flink.getOptional(StateRecoveryOptions.SAVEPOINT_PATH).isPresent()
                || !flink.get(HighAvailabilityOptions.HA_MODE).equalsIgnoreCase("none");
    }
}
