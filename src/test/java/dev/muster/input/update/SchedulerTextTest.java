package dev.muster.input.update;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.job.Story;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SchedulerTextTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            get "https://files.test/hooks/s3cret/a.tgz": 404              | get "https://files.test/…": 404
            get https://files.test:8443#s3cret, then http://consul:8500   | get https://files.test:8443/…, then http://consul:8500
            get "https://bob:s3@cret@files.test/a.tgz": 404               | get "https://files.test/…": 404
            get "s3::https://files.test/a?key_id=A&secret=s3cret": 403    | get "s3::https://files.test/…": 403
            get "http://bob:s3/cr'et@files.test/a.tgz": bad port          | get "http://files.test/…": bad port
            get 'http://bob:s3'cr et@files.test/a b': bad port            | get 'http://files.test/…': bad port
            parse "http://b:s3/c@a.test": invalid port ":s3" after host   | parse "http://a.test": invalid port ":…" after host
            get http://bob:123/s3cret@files.test/a failed                 | get http://… failed
            get http://bob:s3@cr.et/x@files.test/a failed                 | get http://… failed
            get https://s3/cret@files.test/a failed                       | get https://… failed
            get https://files.test/pkg@s3cret/a failed                    | get https://files.test/… failed
            get "https://files.test/a?name=a b&secret=s3cret": 403        | get "https://files.test/…": 403
            get "https://files.test/a b/s3cret                            | get "https://files.test/…
            get https://files.test/a?download&token=s3cret failed         | get https://files.test/… failed
            get <ftp://files.test/s3cret> (AMQP://u:s3cret@[::1]:5/v)     | get <ftp://files.test/…> (AMQP://[::1]:5/…)
            get [url=postgres://u:s3cret@db]: refused                     | get [url=postgres://db]: refused
            get {"url":"https:\\/\\/files.test\\/s3cret"} failed          | get {"url":"https:\\/\\/files.test/…"} failed
            get file:///run/s3cret@a failed                               | get file://… failed
            get https://bob:s3cr                                          | get https://…
            get https://s3cret... failed                                  | get https://… failed
            get git::ssh://git@git.test:s3cret/a.git failed               | get git::ssh://git.test/… failed
            get git@git.test:s3cret/a.git failed                          | get git.test/… failed
            get 'git::git@git.test:s3cret/a.git?ref=v1' failed            | get 'git::git.test/…' failed
            get s3::bucket.files.test/s3cret failed                       | get s3::bucket.files.test/… failed
            get bob:s3cret@files.test/a failed                            | get files.test/… failed
            get files.test/s3cret?download&token=s3cret failed            | get files.test/… failed
            failed to download artifact "git.test/s3cret/a": 404          | failed to download artifact "git.test/…": 404
            pull `images.test/a/b:1@sha256:ab12` to /opt/a: no space      | pull `images.test/a/b:1@sha256:ab12` to /opt/a: no space
            Failed health check! Response differs (got "s3cret")          | Failed health check
            Container main failed with exit code 1 because Error: s3cret  | Container main failed with exit code 1 because Error
            is <b>%s</b> running? ask bob@example.com about ${meta.a} = 1 | is <b>%s</b> running? ask bob@example.com about ${meta.a} = 1
            """)
    void shouldDropCredentialsAndOutputAndNothingElse(String text, String expected) {
        assertThat(SchedulerText.message(text)).isEqualTo(expected);
        assertThat(SchedulerText.message(expected)).isEqualTo(expected);
    }

    @Test
    void shouldGiveOneLineOfAtMost200Characters() {
        assertThat(SchedulerText.message(" \n")).isNull();
        assertThat(SchedulerText.message("1 error:\n\t* no space\n\n")).isEqualTo("1 error: * no space");
        assertThat(SchedulerText.message("🔥".repeat(200))).isEqualTo("🔥".repeat(200));
        assertThat(SchedulerText.message("🔥".repeat(100_000))).isEqualTo("🔥".repeat(199) + "…");
    }

    @Test
    void shouldKeepNoPartOfASecretThatALengthLimitCuts() {
        String secret = "s3cret".repeat(1000);

        assertThat(SchedulerText.message("get https://" + secret + "@files.test"))
                .isEqualTo("get https://…");
        assertThat(SchedulerText.message("get https://bob:a@b/" + secret + "@files.test"))
                .isEqualTo("get https://…");
        assertThat(SchedulerText.message("get https://files.test/" + secret)).isEqualTo("get https://files.test/…");
        assertThat(SchedulerText.message("x".repeat(180) + " https://bob:s3cret-s3cret@files.test"))
                .endsWith(" https://files.test");
    }

    @Test
    void shouldRedactTheMessageOfAFailedRollout() throws Exception {
        Story story = new Story()
                .job("0s", "'rollout':{'failed':'" + Story.at(0) + "','message':'see https://ci.test/s3cret'}");

        assertThat(story.until("1h").rows("sla-violations", "rule", "rollout"))
                .singleElement()
                .asString()
                .contains("see https://ci.test/…");
    }
}
