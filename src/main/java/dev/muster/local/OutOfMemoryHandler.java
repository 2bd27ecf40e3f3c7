package dev.muster.local;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.SoftReference;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.TimeUnit;

/**
 * Ends the process with one line when the heap is exhausted, or the {@link GcOverheadLimit} is exceeded.
 *
 * <p>The error may strike any thread, and a process that loses some of them can look alive. The JVM's own {@code
 * ExitOnOutOfMemoryError} writes among the records on standard output, and has a fixed exit code. So this watches a soft
 * reference, which the JVM must clear before it throws the error anywhere.
 */
public final class OutOfMemoryHandler {
    static final String MESSAGE = "out of memory; give Java more, as in MUSTER_JAVA_OPTS=-Xmx8g";

    /** Freed with the reference, so that other threads can go on until the process has ended. */
    private static final int RESERVE_BYTES = 4 << 20;

    private static final long TOUCH_MILLIS = 100;

    private OutOfMemoryHandler() {}

    public static void start(int exitCode) {
        byte[] line = ("muster: " + MESSAGE + "\n").getBytes(StandardCharsets.UTF_8);
        OutputStream err = new FileOutputStream(FileDescriptor.err);
        Thread thread = new Thread(
                () -> {
                    try {
                        awaitExhaustion();
                        err.write(line);
                    } catch (InterruptedException e) {
                        return;
                    } catch (IOException e) {
                        // Standard error is gone; the exit code still reports the failure.
                    }
                    Runtime.getRuntime().halt(exitCode);
                },
                "heap-watch");
        thread.setDaemon(true);
        thread.start();
    }

    private static void awaitExhaustion() throws InterruptedException {
        ReferenceQueue<byte[]> cleared = new ReferenceQueue<>();
        SoftReference<byte[]> reserve = new SoftReference<>(new byte[RESERVE_BYTES], cleared);
        try {
            GcOverheadLimit overhead = new GcOverheadLimit(GcOverheadLimit::sampleThisJvm, nowMillis());
            // Reading it counts as a use; an unused one would be cleared for its age alone.
            while (reserve.get() != null && !overhead.isExceeded(nowMillis())) {
                cleared.remove(TOUCH_MILLIS);
            }
        } catch (OutOfMemoryError e) {
            // Taking a sample needs memory too. The caller reports it.
        }
    }

    private static long nowMillis() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
    }
}
