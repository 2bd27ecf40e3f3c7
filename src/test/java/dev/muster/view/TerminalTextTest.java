package dev.muster.view;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TerminalTextTest {
    @Test
    void shouldSpellOutWhatATerminalWouldActOn() {
        assertThat(TerminalText.safe(Given.NASTY)).isEqualTo(Given.NASTY_SHOWN);
        assertThat(TerminalText.safe("a\rb\tc\u007f\u2028\ud800")).isEqualTo("a\\rb\\tc\\u007f\\u2028\\ud800");
    }

    @Test
    void shouldLeaveOtherScriptsAlone() {
        assertThat(TerminalText.safe("größe 作业 🚀 שלום")).isEqualTo("größe 作业 🚀 שלום");
    }
}
