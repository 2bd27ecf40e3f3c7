package dev.muster.view.web;

import java.nio.charset.StandardCharsets;

/** An HTTP response. */
@SuppressWarnings("ArrayRecordComponent") // It is written once and never compared.
record Response(int status, String type, byte[] body) {
    static Response text(int status, String type, String body) {
        return new Response(status, type + "; charset=utf-8", body.getBytes(StandardCharsets.UTF_8));
    }

    static Response line(int status, String line) {
        return text(status, "text/plain", line + "\n");
    }
}
