package dev.muster.local;

import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/**
 * Turns Ctrl-C and SIGTERM into a request to stop, and SIGHUP into one to reload. A second request to stop ends the
 * process at once.
 *
 * <p>A shutdown hook would race with Flink's own, which take the mini-cluster apart while the savepoint is written.
 * {@code sun.misc.Signal} is the JDK's supported way out; it is called reflectively because javac's warning about it
 * cannot be suppressed.
 */
final class Signals implements AutoCloseable {
    private static final int INTERRUPTED = 130;

    private final AtomicBoolean stop = new AtomicBoolean();
    private final AtomicBoolean reload = new AtomicBoolean();
    private final Map<Object, Object> previous = new HashMap<>();
    private final Class<?> signalType = Class.forName("sun.misc.Signal");
    private final Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
    private final Method handle = signalType.getMethod("handle", signalType, handlerType);

    Signals() throws ReflectiveOperationException {
        for (String name : List.of("INT", "TERM")) {
            on(name, unused -> {
                if (stop.getAndSet(true)) {
                    Runtime.getRuntime().halt(INTERRUPTED);
                }
            });
        }
        on("HUP", unused -> reload.set(true));
    }

    private void on(String name, Consumer<Object> action) throws ReflectiveOperationException {
        Object handler = MethodHandleProxies.asInterfaceInstance(
                handlerType,
                MethodHandles.publicLookup()
                        .findVirtual(Consumer.class, "accept", MethodType.methodType(void.class, Object.class))
                        .bindTo(action));
        Object signal = signalType.getConstructor(String.class).newInstance(name);
        previous.put(signal, handle.invoke(null, signal, handler));
    }

    boolean stopRequested() {
        return stop.get();
    }

    /** Whether a SIGHUP has come since the last call. */
    boolean takeReloadRequest() {
        return reload.getAndSet(false);
    }

    @Override
    public void close() throws ReflectiveOperationException {
        for (Map.Entry<Object, Object> signal : previous.entrySet()) {
            handle.invoke(null, signal.getKey(), signal.getValue());
        }
    }
}
