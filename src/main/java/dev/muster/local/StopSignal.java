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
 * Turns Ctrl-C and SIGTERM into a request to stop. A second signal ends the process at once.
 *
 * <p>A shutdown hook would race with Flink's own, which take the mini-cluster apart while the savepoint is written.
 * {@code sun.misc.Signal} is the JDK's supported way out; it is called reflectively because javac's warning about it
 * cannot be suppressed.
 */
final class StopSignal implements AutoCloseable {
    private static final int INTERRUPTED = 130;

    private final AtomicBoolean received = new AtomicBoolean();
    private final Map<Object, Object> previous = new HashMap<>();
    private final Method handle;

    StopSignal() throws ReflectiveOperationException {
        Class<?> signalType = Class.forName("sun.misc.Signal");
        Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
        handle = signalType.getMethod("handle", signalType, handlerType);
        Consumer<Object> onSignal = unused -> {
            if (received.getAndSet(true)) {
                Runtime.getRuntime().halt(INTERRUPTED);
            }
        };
        Object handler = MethodHandleProxies.asInterfaceInstance(
                handlerType,
                MethodHandles.publicLookup()
                        .findVirtual(Consumer.class, "accept", MethodType.methodType(void.class, Object.class))
                        .bindTo(onSignal));
        for (String name : List.of("INT", "TERM")) {
            Object signal = signalType.getConstructor(String.class).newInstance(name);
            previous.put(signal, handle.invoke(null, signal, handler));
        }
    }

    boolean received() {
        return received.get();
    }

    @Override
    public void close() throws ReflectiveOperationException {
        for (Map.Entry<Object, Object> signal : previous.entrySet()) {
            handle.invoke(null, signal.getKey(), signal.getValue());
        }
    }
}
