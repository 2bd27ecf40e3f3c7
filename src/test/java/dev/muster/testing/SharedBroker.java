package dev.muster.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.lang.reflect.Field;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.platform.commons.support.AnnotationSupport;

/**
 * Fills a static {@link KafkaBroker} field with the one broker that all test classes of a run share. Others use it at
 * the same time, so take topic names from {@link KafkaBroker#unique}. A test that stops or configures its broker starts
 * one of its own.
 */
@Target(ElementType.FIELD)
@Retention(RetentionPolicy.RUNTIME)
@ExtendWith(SharedBroker.Injector.class)
public @interface SharedBroker {

    /** Keeps the broker in JUnit's root store, which starts it once and closes it after the last test. */
    final class Injector implements BeforeAllCallback {
        @Override
        public void beforeAll(ExtensionContext context) throws IllegalAccessException {
            Object broker = context.getRoot()
                    .getStore(Namespace.GLOBAL)
                    .getOrComputeIfAbsent(SharedBroker.class, unused -> start());
            for (Field field :
                    AnnotationSupport.findAnnotatedFields(context.getRequiredTestClass(), SharedBroker.class)) {
                field.setAccessible(true);
                field.set(null, broker);
            }
        }

        private static KafkaBroker start() {
            try {
                return KafkaBroker.start();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
