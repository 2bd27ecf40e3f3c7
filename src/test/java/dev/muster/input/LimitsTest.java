package dev.muster.input;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.log.Json;
import dev.muster.testing.OneJob;
import dev.muster.testing.Output;
import dev.muster.testing.Replay;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class LimitsTest {
    private static final String JOB = "{'kind':'job','time':1,'job':'j',";
    private static final String NODE = "{'kind':'node','time':1,'node':'n',";

    /** The character that takes the most bytes in a record. */
    private static final String WIDE = "\\u0001";

    private static String join(int count, IntFunction<String> item) {
        return IntStream.range(0, count).mapToObj(item).collect(Collectors.joining(","));
    }

    private static DynamicTest limit(int most, String cause, IntFunction<String> line) {
        return DynamicTest.dynamicTest(cause, () -> {
            Decoded atLimit = OneJob.decode(line.apply(most).replace('\'', '"'));
            Decoded past = OneJob.decode(line.apply(most + 1).replace('\'', '"'));

            assertThat(atLimit.cause()).isNull();
            assertThat(atLimit.updates()).hasSize(1);
            assertThat(past.cause()).contains(cause);
            assertThat(past.updates()).isEmpty();
        });
    }

    @TestFactory
    Stream<DynamicTest> shouldReadUpToEachLimitAndNameItBeyond() {
        return Stream.of(
                limit(
                        200,
                        "nested more than 200 levels",
                        n -> JOB + "'x':" + "[".repeat(n - 1) + "]".repeat(n - 1) + "}"),
                limit(1_000_000, "more than 1000000 values", n -> JOB + "'stats':[0" + ",0".repeat(n - 6) + "]}"),
                limit(4_000_000, "a string of more than 4000000", n -> JOB + "'stats':'" + "x".repeat(n) + "'}"),
                limit(4096, "a key of more than 4096", n -> JOB + "'" + "x".repeat(n) + "':1}"),
                limit(1000, "a number of more than 1000", n -> JOB + "'x':" + "1".repeat(n) + "}"),
                limit(1024, "name must be at most 1024", n -> JOB + "'name':'" + "x".repeat(n) + "'}"),
                limit(1024, "keys are at most 1024", n -> NODE + "'attributes':{'" + "x".repeat(n) + "':1}}"),
                limit(
                        65_536,
                        "attributes.* must be at most 65536",
                        n -> NODE + "'attributes':{'a':'" + "x".repeat(n) + "'}}"),
                limit(
                        10_000,
                        "at most 10000 fields",
                        n -> NODE + "'attributes':{" + join(n, i -> "'" + i + "':1") + "}}"),
                limit(10_000, "at most 10000 items", n -> JOB + "'datacenters':[" + join(n, i -> "'d'") + "]}"),
                limit(
                        1000,
                        "groups must be a list of at most 1000",
                        n -> JOB + "'groups':[" + join(n, i -> "{'name':" + i + "}") + "]}"),
                limit(
                        100,
                        "names add up to at most 100000",
                        n -> JOB + "'groups':[" + join(n, i -> "{'name':'" + (1000 + i) + "x".repeat(996) + "'}")
                                + "]}"),
                limit(100_000, "count must be between 0 and 100000", n -> JOB + "'groups':[{'count':" + n + "}]}"),
                limit(
                        10_000,
                        "at most 10000 constraints",
                        n -> JOB + "'constraints':[{}],'groups':[{'constraints':[" + join(n - 1, i -> "{}") + "]}]}"),
                limit(
                        100,
                        "at most 100 regular",
                        n -> JOB + "'constraints':[" + join(n, i -> "{'operator':'regexp','value':" + i + "}") + "]}"),
                limit(
                        1000,
                        "at most 1000 devices",
                        n -> NODE + "'devices':[{'instances':[" + join(n, Integer::toString) + "]}]}"),
                limit(
                        500,
                        "at most 500 values",
                        n -> NODE + "'devices':[{'attributes':{" + join(n, i -> "'" + i + "':{}") + "}}]}"),
                limit(
                        20,
                        "at most 20000 characters",
                        n -> NODE + "'devices':[{'attributes':{"
                                + join(n, i -> "'" + (100 + i) + "':{'string':'" + "x".repeat(996) + "'}") + "}}]}"));
    }

    @Test
    @Tag("slow")
    void shouldKeepTheLargestRecordsWithinKafkasDefault() {
        String name = "'" + WIDE.repeat(Limits.NAME_CHARS) + "'";
        String job = "'time':1,'namespace':" + name + ",'job':" + name;
        String values = "'attributes':{"
                + join(
                        Limits.DEVICE_ENTRIES,
                        i -> "'" + (100 + i) + WIDE.repeat(36) + "':{'float':-1.7e308,'floatDenominator':-1.7e308}")
                + "}";
        String model = "'vendor':" + name + ",'type':" + name + ",'name':" + name;
        Stream<String> lines = Stream.of(
                "{'kind':'job'," + job + ",'name':" + name + ",'groups':["
                        + join(
                                1000,
                                i -> "{'name':'" + (1000 + i) + WIDE.repeat(96)
                                        + "','count':100000,'maxUnavailable':999999999}")
                        + "]}",
                "{'kind':'disruption'," + job + ",'request':" + name + ",'group':'1000" + WIDE.repeat(96)
                        + "','changes':[" + join(Limits.ITEMS, i -> "{'instance':" + (Integer.MAX_VALUE - i) + "}")
                        + "]}",
                "{'kind':'node','time':1,'node':" + name + ",'devices':[{" + model + ",'instances':[" + name + "],"
                        + values + "}]}",
                "{'kind':'devices','time':1,'node':" + name + ",'stats':[{" + model + ",'instances':{" + name
                        + ":{'stats':{" + values + "}}}}]}");

        Output output = Replay.run(lines.map(line -> line.replace('\'', '"')).toList());

        assertThat(output.records("rejects")).isEmpty();
        assertThat(output.rows("job-stats").get(0).get("pending").asLong()).isEqualTo(100_000_000);
        for (String stream : List.of("job-stats", "disruption-decisions", "device-stats")) {
            assertThat(output.records(stream).stream()
                            .mapToInt(LimitsTest::messageBytes)
                            .max()
                            .orElseThrow())
                    .as(stream)
                    .isBetween(500_000, 1_000_000);
        }
    }

    private static int messageBytes(JsonNode record) {
        return Json.bytes(record).length + record.get("key").asText().length();
    }
}
