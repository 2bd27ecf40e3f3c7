package dev.muster.rules.coverage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.state.Stamp;
import dev.muster.state.cluster.Constraint;
import dev.muster.state.cluster.Node;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConstraintsTest {
    private static final Node BARE =
            Node.of("id-1", new Stamp(0, Instant.EPOCH)).build();
    private static final Node NODE = BARE.edit()
            .name("alpha")
            .datacenter("dc1")
            .pool("gpu")
            .attributes(Map.of(
                    "attr.kernel.name",
                    "linux",
                    "meta.rack",
                    "r1",
                    "meta.wanted",
                    "r1",
                    "meta.blank",
                    "",
                    "node.class",
                    "big"))
            .build();

    @ParameterizedTest(name = "{0} {1} {2} is {3}")
    @CsvSource(delimiter = ';', textBlock = """
            ${node.unique.id};   =;  id-1;  true
            ${node.unique.name}; ==; alpha; true
            ${node.datacenter};  is; dc1;   true
            ${node.pool};        =;  gpu;   true
            ${node.class};       =;  big;   true
            linux;               =;  ${attr.kernel.name}; true
            ${attr.kernel.name}; =;  Linux; false
            ${meta.rack};        =;  ${meta.wanted}; true
            ${attr.rack};        =;  r1;    false
            ${attr.meta.rack};   =;  r1;    false
            rack-${meta.rack};   =;  rack-r1; false
            ${meta.rack};        !=; r1;    false
            ${meta.rack};        not; r2;   true
            ${meta.none};        !=; r1;    true
            ${meta.none};        !=; '';    false
            ${meta.none};        !=; ${attr.none}; false
            ${meta.none};        =;  '';    false
            ${meta.none};        <;  z;     false
            ${meta.none};        regexp; .*; false
            ${meta.blank};       is_set; ''; true
            ${meta.none};        is_set; ''; false
            ${meta.none};        is_not_set; ''; true
            ${meta.rack};        is_not_set; ''; false
            ${node.region};      is_set; ''; false
            ${;                  is_set; ''; false
            '';                  distinct_hosts; true; true
            ${meta.none};        distinct_property; 2; true
            a;                   like; a;   false
            """)
    void shouldResolveEitherSideOnTheNode(String left, String operator, String right, boolean holds) {
        assertThat(holds(left, operator, right)).isEqualTo(holds);
    }

    @ParameterizedTest(name = "{0} {1} {2} is {3}")
    @CsvSource(delimiter = ';', textBlock = """
            9;     <;  10;    true
            +9;    <=; 09;    true
            9007199254740993; >; 9007199254740992; true
            99999999999999999999; <; 100000000000000000000000; true
            9.5;   <;  10;    true
            1e2;   >=; 100;   true
            0x1p4; >;  9;     true
            -0.0;  >=; 0.0;   true
            9d;    <;  10;    false
            ' 9';  >;  1;     false
            9e999; >;  90;    true
            1e999; >;  2;     false
            Inf;   >=; +infinity; true
            NaN;   >=; 1;     false
            NaN;   <=; NaN;   false
            9.1.0; <;  10.1.0; false
            abc;   <;  abd;   true
            ～;    <;  😀;    true
            1.0;   =;  1;     false
            """)
    void shouldOrderAsIntegersThenFloatsThenText(String left, String operator, String right, boolean holds) {
        assertThat(holds(left, operator, right)).isEqualTo(holds);
    }

    @ParameterizedTest(name = "{0} in {1}: version {2}, semver {3}")
    @CsvSource(delimiter = ';', textBlock = """
            1.2.3;         >= 1.0, < 1.4;   true;  true
            1.10.0;        > 1.9;           true;  true
            v1.2;          1.2.0;           true;  true
            1.2.3+build;   =1.2.3;          true;  true
            1.2.3.0;       = 1.2.3;         true;  true
            1.2.3.1;       > 1.2.3;         true;  true
            1.2.3;         != 1.2.3;        false; false
            1.2.3;         <= 1.2.2;        false; false
            1.9.0;         ~> 1.2;          true;  false
            2.0.0;         ~> 1.2;          false; false
            1.2.9;         ~> 1.2.3;        true;  false
            1.3.0;         ~> 1.2.3;        false; false
            2.0.0;         ~> 1;            true;  false
            1.3.0;         ~> 1.3.0-beta;   false; false
            1.3.0-beta1;   >= 0.6.1;        false; true
            5.15.0-91-generic; >= 4.0;      false; true
            1.3.0-beta1;   != 1.3.0;        true;  true
            1.3.0-beta1;   < 1.3.0;         false; true
            1.3.0;         > 1.3.0-beta1;   true;  true
            1.3.0-rc.10;   > 1.3.0-rc.9;    true;  true
            1.3.0-rc.1;    > 1.3.0-rc;      true;  true
            1.3.0-rc.a;    > 1.3.0-rc;      false; false
            1.3.0-a;       > 1.3.0-1;       true;  true
            1.4.0-rc1;     > 1.3.0-rc1;     false; true
            1.7rc2;        > 1.7rc1;        true;  false
            1.7rc2;        > 1.7-rc1;       true;  true
            linux;         != 1.0;          false; false
            1.0;           == 1.0;          false; false
            1.0;           '>= 1.0,';       false; false
            1.0;           '';              false; false
            99999999999999999999; > 1;      false; false
            """)
    void shouldCompareVersions(String version, String range, boolean loosely, boolean semantically) {
        assertThat(holds(version, "version", range)).isEqualTo(loosely);
        assertThat(holds(version, "semver", range)).isEqualTo(semantically);
    }

    @ParameterizedTest(name = "{0} {1} {2} is {3}")
    @CsvSource(delimiter = ';', textBlock = """
            a, b ,c; set_contains;     c,b;  true
            a,b;     set_contains_all; a,z;  false
            a,b;     set_contains_all; a,;   false
            a,b;     set_contains_any; z, b; true
            ab;      set_contains_any; a,b;  false
            ubuntu;  regexp; bun;            true
            ubuntu;  regexp; ^bun;           false
            UBUNTU;  regexp; (?i)^[[:lower:]]{6}$; true
            ubuntu;  regexp; (;              false
            ubuntu;  regexp; u(?=b);         false
            a;       regexp; (a{0,10}){100}; true
            a;       regexp; (a{0,10}){101}; false
            a;       regexp; [(]{0,999}\\(?a{1,999}; true
            """)
    void shouldMatchSetsAndExpressions(String left, String operator, String right, boolean holds) {
        assertThat(holds(left, operator, right)).isEqualTo(holds);
    }

    @Test
    void shouldMatchAListOfAllNodeNames() {
        String names =
                IntStream.range(0, 2000).mapToObj(i -> "worker-eu-" + i).collect(Collectors.joining("|", "^(", ")$"));

        assertThat(holds("worker-eu-1999", "regexp", names)).isTrue();
        assertThat(holds("worker-eu-2000", "regexp", names)).isFalse();
    }

    @Test
    @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void shouldSurviveCostlyExpressions() {
        assertThat(holds("a".repeat(5000) + "b", "regexp", "^(a+)+$")).isFalse();
        assertThat(holds("a", "regexp", "(((a{1000}){1000}){1000}){1000}")).isFalse();
        assertThat(holds("a", "regexp", "(".repeat(20_000) + "b" + ")".repeat(20_000)))
                .isFalse();
        assertThat(holds("a", "regexp", "[".repeat(60_000))).isFalse();
        assertThat(holds("a".repeat(1000), "regexp", "\\pL".repeat(1000))).isFalse();
        assertThat(holds("a".repeat(60_000), "regexp", "(a?){1000}".repeat(20))).isFalse();
        assertThat(holds("1" + ".1".repeat(30_000), "version", ">= 1")).isFalse();
        assertThat(holds("1", "semver", ">= 0" + ".1".repeat(30_000))).isFalse();
        assertThat(holds("-", "regexp", "(?i)[\\x{100}-\\x{2000}]")).isFalse();
        assertThat(holds("-", "regexp", "(?i)\u1c80")).isFalse();
        assertThat(holds("a\u1c80\u1c80", "regexp", "(?i)в|\\p{Ll}\\W[^a]")).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"rack", "meta.rack", "${meta.rack}"})
    void shouldFindAnAttributeUnderEachOfItsKeys(String key) {
        Node node = BARE.edit().attributes(Map.of(key, "r1")).build();

        assertThat(Constraints.hold(List.of(new Constraint("${meta.rack}", "=", "r1")), node))
                .isTrue();
    }

    @Test
    void shouldReadAnUnsetClassAsEmptyText() {
        assertThat(Constraints.hold(List.of(new Constraint("${node.class}", "=", "")), BARE))
                .isTrue();
    }

    @Test
    void shouldNeedEveryConstraint() {
        Constraint met = new Constraint("${meta.rack}", "=", "r1");

        assertThat(Constraints.hold(List.of(), NODE)).isTrue();
        assertThat(Constraints.hold(List.of(met, new Constraint("${meta.rack}", "=", "r2")), NODE))
                .isFalse();
    }

    private static boolean holds(String left, String operator, String right) {
        return Constraints.hold(List.of(new Constraint(left, operator, right)), NODE);
    }
}
