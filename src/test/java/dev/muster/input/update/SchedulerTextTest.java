package dev.muster.input.update;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SchedulerTextTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            get "https://bob:s3@cret@files.test/a.tgz": 404               | get "https://…@files.test/a.tgz": 404
            get "s3::https://files.test/a?key_id=A&secret=s3cret": 403    | get "s3::https://files.test/a?…": 403
            get "http://bob:s3/cr'et@files.test/a.tgz": bad port          | get "http://…@files.test/a.tgz": bad port
            get "https://files.test/a?name=a b&secret=s3cret": 403        | get "https://files.test/a?…": 403
            get https://files.test/a?download&token=s3cret failed         | get https://files.test/a?… failed
            get files.test/a?download&token=s3cret failed                 | get files.test/a?… failed
            Failed health check! Response differs (got "s3cret")          | Failed health check
            Container main failed with exit code 1 because Error: s3cret  | Container main failed with exit code 1 because Error
            is <b>%s</b> running? ask bob@example.com about ${meta.a} = 1 | is <b>%s</b> running? ask bob@example.com about ${meta.a} = 1
            """)
    void shouldDropCredentialsAndOutputAndNothingElse(String text, String expected) {
        assertThat(SchedulerText.message(text)).isEqualTo(expected);
    }

    @Test
    void shouldGiveOneLineOfAtMost200Characters() {
        assertThat(SchedulerText.message(" \n")).isNull();
        assertThat(SchedulerText.message("1 error:\n\t* no space\n\n")).isEqualTo("1 error: * no space");
        assertThat(SchedulerText.message("🔥".repeat(200))).isEqualTo("🔥".repeat(200));
        assertThat(SchedulerText.message("🔥".repeat(100_000))).isEqualTo("🔥".repeat(199) + "…");
    }
}
