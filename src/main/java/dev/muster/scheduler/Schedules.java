package dev.muster.scheduler;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.cron.Launches;
import dev.muster.input.Decoded;
import dev.muster.input.Fields;
import dev.muster.state.cluster.Schedule;
import java.util.List;

/** Reads a job's schedule, in any format. */
public final class Schedules {
    /** Bounds the work that one job's schedule can cause at each of its launches. */
    private static final int MOST_CHARS = 2000;

    private Schedules() {}

    /** What cannot be read is rejected in {@code out}, and the job counts without its launches. */
    public static Schedule read(List<Fields> crons, Fields timeZone, boolean enabled, Decoded out) {
        String zone = requireNonNullElse(timeZone.nonEmpty(), "UTC");
        Schedule unknown = new Schedule(List.of(), "UTC", enabled);
        if (!valid(new Schedule(List.of(), zone, enabled))) {
            out.reject(requireNonNull(
                    timeZone.mustBe("a time zone such as Europe/Berlin").getMessage()));
            return unknown;
        }
        int chars = 0;
        for (Fields cron : crons) {
            chars += cron.text().length();
            if (chars > MOST_CHARS || !valid(new Schedule(List.of(cron.text()), zone, enabled))) {
                String wanted = "a cron expression, with at most " + MOST_CHARS + " characters in all of a job's";
                out.reject(requireNonNull(cron.mustBe(wanted).getMessage()));
                return unknown;
            }
        }
        return new Schedule(crons.stream().map(Fields::text).toList(), zone, enabled);
    }

    /** The library finds some faults only when it is asked for a time. */
    private static boolean valid(Schedule schedule) {
        try {
            return Launches.of(schedule).after(0) > 0;
        } catch (RuntimeException e) {
            return false;
        }
    }
}
