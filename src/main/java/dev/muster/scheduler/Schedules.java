package dev.muster.scheduler;

import static java.util.Objects.requireNonNullElse;

import dev.muster.cron.Launches;
import dev.muster.input.Decoded;
import dev.muster.input.Fields;
import dev.muster.state.cluster.Schedule;
import java.util.List;

/** Reads a job's schedule, in any format. */
public final class Schedules {
    /** Bounds the work that one job's schedule can cause at each of its launches. */
    private static final int MAX_CHARS = 2000;

    private Schedules() {}

    /** An invalid schedule is rejected in {@code out} and gives one with no launches, so the job is still applied. */
    public static Schedule read(List<Fields> crons, Fields timeZone, boolean enabled, Decoded out) {
        String zone = requireNonNullElse(timeZone.nonEmpty(), "UTC");
        Schedule unknown = new Schedule(List.of(), "UTC", enabled);
        if (!valid(new Schedule(List.of(), zone, enabled))) {
            out.reject(timeZone.mustBe("a time zone such as Europe/Berlin").getMessage());
            return unknown;
        }
        int chars = 0;
        for (Fields cron : crons) {
            chars += cron.text().length();
            if (chars > MAX_CHARS || !valid(new Schedule(List.of(cron.text()), zone, enabled))) {
                String wanted = "a cron expression, with at most " + MAX_CHARS + " characters in all of a job's";
                out.reject(cron.mustBe(wanted).getMessage());
                return unknown;
            }
        }
        return new Schedule(crons.stream().map(Fields::text).toList(), zone, enabled);
    }

    /** Computes a launch, because cron-utils detects some invalid expressions only then. */
    private static boolean valid(Schedule schedule) {
        try {
            return Launches.of(schedule).after(0) > 0;
        } catch (RuntimeException e) {
            return false;
        }
    }
}
