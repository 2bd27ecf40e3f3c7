package dev.muster.view.web;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;

/** An HTTP response. */
record Response(int status, String type, Body body) {
    /** It is written twice, first to learn its length. So a large one need not be held as a whole. */
    interface Body {
        void writeTo(OutputStream out) throws IOException;
    }

    Response(int status, String type, byte[] body) {
        this(status, type, out -> out.write(body));
    }

    long length() throws IOException {
        var counter = new OutputStream() {
            long bytes;

            @Override
            public void write(int one) {
                bytes++;
            }

            @Override
            public void write(byte[] many, int from, int length) {
                bytes += length;
            }
        };
        body.writeTo(counter);
        return counter.bytes;
    }

    static Response text(int status, String type, String body) {
        return new Response(status, type + "; charset=utf-8", body.getBytes(StandardCharsets.UTF_8));
    }

    static Response line(int status, String line) {
        return text(status, "text/plain", line + "\n");
    }
}
