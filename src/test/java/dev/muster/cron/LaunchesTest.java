package dev.muster.cron;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.state.cluster.Schedule;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every kind of expression that Nomad's cron library documents. The times were worked out from a calendar. */
class LaunchesTest {
    private static List<String> launches(String cron, String zone, String from, int count) {
        Launches launches = Launches.of(new Schedule(List.of(cron.split(";", -1)), zone, true));
        return LongStream.iterate(Instant.parse(from).toEpochMilli(), launches::after)
                .skip(1)
                .limit(count)
                .mapToObj(time -> time == Launches.NONE
                        ? "none"
                        : Instant.ofEpochMilli(time).toString().replace(":00Z", ""))
                .toList();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            * * * * *                  | 2026-03-02T10:01 2026-03-02T10:02
            3-59/15 * * * *            | 2026-03-02T10:03 2026-03-02T10:18 2026-03-02T10:33 2026-03-02T10:48 2026-03-02T11:03
            */25 * * * *               | 2026-03-02T10:25 2026-03-02T10:50 2026-03-02T11:00
            50/5 * * * *               | 2026-03-02T10:50 2026-03-02T10:55 2026-03-02T11:50
            05 08,17 * * *             | 2026-03-02T17:05 2026-03-03T08:05
            */20 * * * * * *           | 2026-03-02T10:00:20Z 2026-03-02T10:00:40Z 2026-03-02T10:01
            */15 * * * * *             | 2026-03-02T10:15 2026-03-02T10:30
            0 0 1 1 * 2028-2029        | 2028-01-01T00:00 2029-01-01T00:00 none
            0 0 * * * 2013             | none
            0 0 30 2 *                 | none
            0 0 29 2 *                 | 2028-02-29T00:00 2032-02-29T00:00
            0 0 31 * *                 | 2026-03-31T00:00 2026-05-31T00:00
            0 0 */10 * *               | 2026-03-11T00:00 2026-03-21T00:00 2026-03-31T00:00 2026-04-01T00:00
            0 0 1 */4 *                | 2026-05-01T00:00 2026-09-01T00:00 2027-01-01T00:00
            0 0 1 jun-July,DEC ?       | 2026-06-01T00:00 2026-07-01T00:00 2026-12-01T00:00
            0 9 * * MON,wed,Friday     | 2026-03-04T09:00 2026-03-06T09:00 2026-03-09T09:00
            0 9 ? * 4-5                | 2026-03-05T09:00 2026-03-06T09:00 2026-03-12T09:00
            0 9 * * 0                  | 2026-03-08T09:00 2026-03-15T09:00
            0 9 * * 7                  | 2026-03-08T09:00 2026-03-15T09:00
            0 9 * * 5-7                | 2026-03-06T09:00 2026-03-07T09:00 2026-03-13T09:00
            0 9 * * */3                | 2026-03-04T09:00 2026-03-07T09:00 2026-03-08T09:00
            0 9 10 * FRI               | 2026-03-06T09:00 2026-03-10T09:00 2026-03-13T09:00
            0 0 L * *                  | 2026-03-31T00:00 2026-04-30T00:00
            0 0 15,L * *               | 2026-03-15T00:00 2026-03-31T00:00 2026-04-15T00:00
            0 0 * * 5L                 | 2026-03-27T00:00 2026-04-24T00:00
            0 0 * * 0L                 | 2026-03-29T00:00 2026-04-26T00:00
            0 0 * * 6L                 | 2026-03-28T00:00 2026-04-25T00:00
            0 0 15W 3,8 *              | 2026-03-16T00:00 2026-08-14T00:00
            0 0 1W 8 *                 | 2026-08-03T00:00
            0 0 31W 4,5 *              | 2026-05-29T00:00
            0 0 LW 5,10 *              | 2026-05-29T00:00 2026-10-30T00:00
            0 0 * * 5#2                | 2026-03-13T00:00 2026-04-10T00:00
            0 0 * * sun#5              | 2026-03-29T00:00 2026-05-31T00:00
            0 0 * * 1#1,1#3            | 2026-03-16T00:00 2026-04-06T00:00
            @hourly                    | 2026-03-02T11:00
            @daily                     | 2026-03-03T00:00
            @weekly                    | 2026-03-08T00:00
            @monthly                   | 2026-04-01T00:00
            @yearly                    | 2027-01-01T00:00
            @annually                  | 2027-01-01T00:00
            0 12 * * *;30 11 * * *     | 2026-03-02T11:30 2026-03-02T12:00
            """)
    void shouldLaunchWhenNomadDoes(String cron, String times) {
        List<String> expected = List.of(times.split(" ", -1));

        assertThat(launches(cron, "UTC", "2026-03-02T10:00:00Z", expected.size()))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            30 2 * * * | Europe/Berlin    | 2026-03-28T00:00:00Z | 2026-03-28T01:30 2026-03-30T00:30
            30 2 * * * | Europe/Berlin    | 2026-10-24T12:00:00Z | 2026-10-25T00:30 2026-10-25T01:30 2026-10-26T01:30
            0 9 * * *  | America/New_York | 2026-03-07T00:00:00Z | 2026-03-07T14:00 2026-03-08T13:00
            0 * * * *  | America/New_York | 2026-11-01T04:30:00Z | 2026-11-01T05:00 2026-11-01T06:00 2026-11-01T07:00
            0 0 1 7 *  | Europe/Berlin    | 2026-01-01T00:00:00Z | 2026-06-30T22:00 2027-06-30T22:00
            """)
    void shouldFollowTheLocalClockAcrossDaylightSaving(String cron, String zone, String from, String times) {
        List<String> expected = List.of(times.split(" ", -1));

        assertThat(launches(cron, zone, from, expected.size())).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 15, 28, 29, 30, 31})
    void shouldFindTheNearestWorkdayWithinEachMonth(int day) {
        List<String> expected = Stream.iterate(LocalDate.of(2026, 1, 1), month -> month.plusMonths(1))
                .filter(month -> day <= month.lengthOfMonth())
                .map(month -> month.datesUntil(month.plusMonths(1))
                        .filter(date -> date.getDayOfWeek().getValue() <= 5)
                        .min(Comparator.comparingInt(date -> Math.abs(date.getDayOfMonth() - day)))
                        .orElseThrow())
                .map(date -> date + "T06:00")
                .limit(60)
                .toList();

        assertThat(launches("0 6 " + day + "W * *", "UTC", "2026-01-01T00:00:00Z", 60))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "* * *", "@reboot", "60 * * * *", "* * * * 8", "* * * * xyz", "* * 32 * *"})
    void shouldRefuseWhatIsNoExpression(String cron) {
        assertThatThrownBy(() -> Launches.of(new Schedule(List.of(cron), "UTC", true)))
                .isInstanceOf(IllegalArgumentException.class);
    }

    @ParameterizedTest
    @CsvSource({
        "EST, 17:00",
        "MST, 19:00",
        "HST, 22:00",
        "ROC, 04:00",
        "Factory, 12:00",
        "EST5EDT, 16:00",
        "posixrules, 16:00",
        "America/Coyhaique, 15:00",
        "posix/Europe/Berlin, 10:00",
        "right/EST, 17:00"
    })
    void shouldReadTheZonesThatGoKnows(String zone, String noonInUtc) {
        assertThat(launches("0 12 * * *", zone, "2026-07-01T00:00:00Z", 1)).containsExactly("2026-07-01T" + noonInUtc);
    }

    @ParameterizedTest
    @ValueSource(strings = {"PST", "IST", "posix/", "Europe/Nowhere"})
    void shouldRefuseWhatIsNoZone(String zone) {
        assertThatThrownBy(() -> Launches.of(new Schedule(List.of(), zone, true)))
                .isInstanceOf(IllegalArgumentException.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"2026-07-01T00:40:00Z", "2026-03-28T01:40:00Z", "2026-10-31T06:40:00Z"})
    void shouldExpectALaunchInTheLocalZoneWhenItIsDueInEveryZone(String from) {
        String latest = ZoneId.getAvailableZoneIds().stream()
                .map(zone -> launches("30 2 * * *", zone, from, 1).get(0))
                .max(Comparator.naturalOrder())
                .orElseThrow();

        assertThat(launches("30 2 * * *", "Local", from, 1)).containsExactly(latest);
    }
}
