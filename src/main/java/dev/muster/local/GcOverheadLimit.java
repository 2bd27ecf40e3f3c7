package dev.muster.local;

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Tells when the JVM does little but collect a heap that stays full, which can go on for minutes before it runs out of
 * memory. This is the rule of {@code -XX:+UseGCOverheadLimit}, which the serial collector does not implement.
 *
 * <p>Both conditions are needed. A quiet run can live on a nearly full heap, and on a starved CPU ordinary collections
 * take long. They must hold for several periods in a row, since a frozen process stretches one collection.
 */
final class GcOverheadLimit {
    private static final long PERIOD_MILLIS = 3000;
    private static final int PERIODS = 3;
    private static final double TIME_SHARE = 0.85;
    private static final double HEAP_SHARE = 0.9;

    /**
     * @param gcMillis the time spent in collections so far
     * @param heapShare how much of the largest possible heap the last collection left in use
     */
    record Sample(long gcMillis, double heapShare) {}

    private final Supplier<Sample> jvm;
    private long sampledAtMillis;
    private @Nullable Sample last;
    private int periods;

    GcOverheadLimit(Supplier<Sample> jvm, long nowMillis) {
        this.jvm = jvm;
        this.sampledAtMillis = nowMillis;
    }

    /** Takes a sample if a period has passed. So a short command never loads the management beans. */
    boolean isExceeded(long nowMillis) {
        long elapsed = nowMillis - sampledAtMillis;
        if (elapsed >= PERIOD_MILLIS) {
            Sample now = jvm.get();
            boolean thrashing = last != null
                    && now.heapShare() >= HEAP_SHARE
                    && now.gcMillis() - last.gcMillis() >= TIME_SHARE * elapsed;
            periods = thrashing ? periods + 1 : 0;
            last = now;
            sampledAtMillis = nowMillis;
        }
        return periods >= PERIODS;
    }

    static Sample sampleThisJvm() {
        long gcMillis = ManagementFactory.getGarbageCollectorMXBeans().stream()
                .mapToLong(GarbageCollectorMXBean::getCollectionTime)
                .sum();
        long live = ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getType() == MemoryType.HEAP)
                .map(MemoryPoolMXBean::getCollectionUsage)
                .filter(Objects::nonNull)
                .mapToLong(MemoryUsage::getUsed)
                .sum();
        return new Sample(gcMillis, (double) live / Runtime.getRuntime().maxMemory());
    }
}
