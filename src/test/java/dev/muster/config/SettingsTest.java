package dev.muster.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.rules.Policy;
import dev.muster.scheduler.nomad.live.NomadSettings;
import dev.muster.state.cluster.JobId;
import dev.muster.state.violation.Rule;
import dev.muster.state.violation.Subject;
import dev.muster.state.violation.SubjectBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
    @TempDir
    Path folder;

    private Settings read(String yaml, Map<String, ?> options) throws IOException {
        return Settings.read(Files.writeString(folder.resolve("m.yaml"), yaml), options);
    }

    @Test
    void shouldShipAFileThatHoldsTheDefaults() {
        assertThat(Settings.read(Path.of("conf/muster.yaml"), Map.of()))
                .usingRecursiveComparison()
                .ignoringFieldsMatchingRegexes(".*written")
                .isEqualTo(Settings.read(null, Map.of()));
    }

    @Test
    void shouldLetOptionsWinOverTheFile() throws IOException {
        Settings settings = read(
                "cluster: a\ninput: x\nnomad: {url: 'http://a:1', relist: 1h30m}\nflink: {k: 1, j: 2}",
                Map.of("cluster", "b", "nomad.url", "https://b:2/", "flink", Map.of("k", "3")));

        assertThat(settings.cluster()).isEqualTo("b");
        assertThat(settings.inputs()).containsExactly(new Endpoint.Local("x"));
        NomadSettings nomad = (NomadSettings) settings.schedulers().get("nomad");
        assertThat(nomad.name()).isEqualTo("https://b:2");
        assertThat(nomad.relist()).hasMinutes(90);
        assertThat(settings.flink()).isEqualTo(Map.of("k", "3", "j", "2"));
    }

    @Test
    void shouldMatchAnOverrideOnlyOnSubjectsThatHaveItsFields() throws IOException {
        Policy policy = read(
                        "overrides: [{match: {job: '*'}, labels: {a: job}}, {match: {node: 'gpu-*'}, labels: {a: node}}]",
                        Map.of())
                .policy();

        assertThat(policy.settings(
                                Rule.NODE_DOWN,
                                SubjectBuilder.builder()
                                        .node("1")
                                        .nodeName("gpu-1")
                                        .build(),
                                Map.of())
                        .labels())
                .containsEntry("a", "node");
        assertThat(policy.settings(
                                Rule.NODE_DOWN,
                                SubjectBuilder.builder().node("2").build(),
                                Map.of())
                        .labels())
                .isEmpty();
        assertThat(policy.settings(Rule.PENDING, Subject.of(new JobId("n", "j")).build(), Map.of())
                        .labels())
                .containsEntry("a", "job");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "retension: 1h | retension is not a setting; did you mean retention?",
                "queue_order: lowest-first | queue_order is not a setting; did you mean queueOrder?",
                "colour: red | colour is not a setting; the ones here are cluster, input,",
                "nomad.url: http://a | nomad.url is not a setting; write url indented under nomad:",
                "rules: {pending: {for:1m}} | rules.pending.for:1m is not a setting; a key is followed by a colon and a space",
                "rules: {pending: {fro: 1m}} | rules.pending.fro is not a setting; did you mean for?",
                "overrides: [{match: {jobs: a}}] | overrides[0].match.jobs is not a setting; did you mean job?",
                "overrides: [{match: {job: }}] | overrides[0].match.job must be a single value",
                "overrides: [{match: {job: “web”}}] | overrides[0].match.job is in typographic quotes",
                "cluster: {{ name }} | cluster must be a single value",
                "retention: 24 | retention must be a duration with a unit, such as 24s, 24m or 24h",
                "retention: 1M | retention must be a duration such as",
                "nomad: {url: []} | nomad.url must name at least one URL",
                "nomad: {url: ['http://a', b]} | nomad.url[1] must be a URL such as",
                "retention: 99999d | retention must be at most 36500d",
                "alerts: {replay: maybe} | alerts.replay must be true or false",
                "format: nomda | format must be one of auto, muster, nomad, aurora, armada, peloton; did you mean nomad?",
                "delivery: exactly-one | delivery must be one of at-least-once, exactly-once; did you mean exactly-once?",
                "retention: 0s | retention must be longer than 0s",
                "rules: {crashloop: {}} | rules.crashloop is not a setting; did you mean crash-loop?",
                "rules: {availability: {objective: 100%}} | rules.availability.objective must be a percentage above 0%",
                "rules: {availability: {objective: 0.999}} | rules.availability.objective must be a percentage above 0%",
                "rules: {coverage: {grace: 1m}} | rules.coverage.grace is not a setting",
                "rules: {crash-loop: {restarts: 0}} | rules.crash-loop.restarts must be a whole number",
                "rules: [a] | rules must be a mapping",
                "overrides: [{match: {}, rules: {availability: {maxUnavailable: 120%}}}] | overrides[0].rules.availability.maxUnavailable must be a count",
                "overrides: [{labels: {a: b}}] | overrides[0].match is missing",
                "overrides: [{match: {}, labels: {a.b: c}}] | overrides[0].labels.a.b is not a label name",
                "overrides: [{match: {}, labels: {job: c}}] | overrides[0].labels.job is a label that Muster sets itself",
                "overrides: [{match: {meta: {}}}] | overrides[0].match.meta must name a key",
                "overrides: [{match: {meta: {team: }}}] | overrides[0].match.meta.team must be a single value",
                "meta: {label: [team]} | meta.label is not a setting; did you mean labels?",
                "meta: {labels: [team, 2nd]} | meta.labels[1] gives no name that Alertmanager takes",
                "meta: {labels: [--name]} | meta.labels[0] gives no name that Alertmanager takes",
                "meta: {labels: [severity]} | meta.labels[0] would be named severity, which Muster sets itself",
                "meta: {labels: [job-name]} | meta.labels[0] would be named job_name, which Muster sets itself",
                "meta: {labels: [on-call, on.call]} | meta.labels[1] would be named on_call, as an earlier key is",
                "meta: {annotations: summary} | meta.annotations would be named summary, which Muster sets itself",
                "alerts: {pageUrl: muster.example.com} | alerts.pageUrl must be a URL",
                "delivery: once | delivery must be one of at-least-once, exactly-once",
                "output: kafka://host/topic | output must be a path, - or kafka://HOST:PORT",
                "alertmanager: http://user:hunter2@host | alertmanager must not hold credentials",
                "{retention: 1h, retention: 2h} | retention is given twice",
                "password: [hunter2 | not valid YAML: check the bracket or quote that opens on line 1"
            })
    void shouldNameThePlaceOfABadSettingInOneLine(String yaml, String complaint) {
        assertThatThrownBy(() -> read(yaml, Map.of()))
                .isInstanceOf(BadSetting.class)
                .hasMessageStartingWith(folder.resolve("m.yaml") + ":1: " + complaint)
                .hasMessageNotContaining("\n")
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void shouldBlameTheOptionWhenItIsTheOneThatIsWrong() {
        assertThatThrownBy(() -> read("", Map.of("nomad.url", "localhost:4646")))
                .hasMessageStartingWith("--nomad must be a URL");
        assertThatThrownBy(() -> read("flink: {a: b}", Map.of("flink", Map.of("c", ""))))
                .hasMessageStartingWith("-D c must be a single value");
    }

    @Test
    void shouldReadTheOutputUnlessFromNamesAnother() throws IOException {
        assertThat(read("output: out", Map.of()).from()).isEqualTo(new Endpoint.Local("out"));
        assertThat(read("output: out", Map.of("from", "copy")).from()).isEqualTo(new Endpoint.Local("copy"));
        assertThat(read("", Map.of()).from()).isNull();
    }
}
