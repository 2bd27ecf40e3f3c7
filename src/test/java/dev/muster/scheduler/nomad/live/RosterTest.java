package dev.muster.scheduler.nomad.live;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.input.Fields;
import dev.muster.log.Json;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class RosterTest {
    private static final URI URL = URI.create("http://a:4646");

    private Roster roster = Roster.EMPTY;

    private static Members members(String region, String... servers) {
        byte[] answer = StubNomad.members(servers).getBytes(StandardCharsets.UTF_8);
        return Members.read(Fields.of(Json.parse(answer)), region);
    }

    /** Counts at a minute, with a retention of a day, after a trip through a checkpoint. */
    private String count(long minute, String... servers) {
        long now = Duration.ofDays(20_000).plusMinutes(minute).toMillis();
        roster = Json.read(Json.write(roster), Roster.class)
                .counted(URL, members(null, servers), now, Duration.ofDays(1));
        return roster.loss();
    }

    @Test
    void shouldNameALostServerAlsoOnceItIsReapedUntilItIsBack() {
        assertThat(count(0, "a", "b", "c")).isNull();
        assertThat(count(1, "a", "b left", "c"))
                .isEqualTo("the Nomad server b (10.0.0.1) has left: 2 of 3 servers are alive");
        assertThat(count(600, "a", "c")).isEqualTo("the Nomad server b (10.0.0.1) is gone: 2 of 3 servers are alive");
        assertThat(count(601, "a", "b", "c")).isNull();
    }

    @Test
    void shouldMissNothingInARollingReplacementAndNameOnlyALaterLoss() {
        count(0, "a", "b", "c");
        assertThat(count(10, "a", "b", "c", "d")).isNull();
        assertThat(count(60, "a left", "b", "c", "d")).isNull();
        assertThat(count(61, "a left", "b", "c", "d", "e")).isNull();
        assertThat(count(110, "a left", "b left", "c", "d", "e")).isNull();
        assertThat(count(500, "a left", "b left", "c", "d", "e")).isNull();

        assertThat(count(501, "a left", "b left", "c", "d failed", "e"))
                .isEqualTo("the Nomad server d (10.0.0.1) has failed: 2 of 3 servers are alive");
    }

    @Test
    void shouldExpectAsManyAsWereTogetherForAnHourWithinTheRetention() {
        count(0, "a", "b", "c");
        count(10, "a", "b", "c", "d", "e");
        count(70, "a", "b", "c", "d", "e");

        assertThat(count(71, "a", "b", "c", "d")).contains("server e", "4 of 5");
        count(1000, "a", "b", "c", "d");
        assertThat(count(1001, "a", "b", "c")).contains("server d", "server e", "3 of 5");
        assertThat(count(1600, "a", "b", "c")).contains("server d", "3 of 4").doesNotContain("server e");
        assertThat(count(2500, "a", "b", "c")).isNull();
        assertThat(roster.servers()).containsOnlyKeys("a", "b", "c");
    }

    @Test
    void shouldMissAServerOfTheStartForAsLongAsTheRunLasts() {
        count(0, "a", "b", "c");
        count(1, "a", "b");
        count(5000, "a", "b");
        assertThat(count(5001, "a", "b")).contains("server c", "2 of 3");

        roster = roster.resumed();
        assertThat(count(5002, "a", "b")).isNull();
    }

    @Test
    void shouldNotExpectAnExtraServerBecauseItRestartsDuringAReplacement() {
        count(0, "a", "b", "c");
        count(10, "a", "b", "c", "d");
        roster = roster.resumed();
        count(11, "a", "b", "c", "d");

        assertThat(count(20, "a left", "b", "c", "d")).isNull();
    }

    @Test
    void shouldCountOnlyTheWatchedRegion() {
        count(0, "a", "x alive eu");

        assertThat(count(1, "a", "x failed eu")).isNull();
        assertThat(roster.mismatch(members("eu", "a", "x alive eu")))
                .isEqualTo("it is in region eu and http://a:4646 is in global; set nomad.region");
    }

    @Test
    void shouldKnowItsClusterByAnyServerAndBeginAnewWithAnother() {
        count(0, "a", "b", "c");

        assertThat(roster.mismatch(members(null, "c", "d"))).isNull();
        assertThat(roster.mismatch(members(null, "x"))).isEqualTo("it belongs to another cluster than http://a:4646");
        assertThat(count(1, "x")).isNull();
    }
}
