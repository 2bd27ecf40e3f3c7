package dev.muster.connector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.input.BadInput;
import dev.muster.input.Limits;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;

class LinesTest {
    @Test
    void shouldSkipAnEnormousLineAndKeepTheNextOnes() throws IOException {
        Lines lines = new Lines(new ByteArrayInputStream(
                ("x".repeat(Limits.LINE_BYTES + 1) + "\n\nlast").getBytes(StandardCharsets.UTF_8)));

        assertThatThrownBy(lines::next).isInstanceOf(BadInput.class).hasMessage("the line is longer than 64 MiB");
        assertThat(lines.next()).isEmpty();
        assertThat(lines.ended()).isFalse();
        assertThat(lines.next()).asString(StandardCharsets.UTF_8).isEqualTo("last");
        assertThat(lines.ended()).isTrue();
        assertThat(lines.next()).isNull();
    }
}
