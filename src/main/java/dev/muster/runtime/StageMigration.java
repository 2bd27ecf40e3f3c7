package dev.muster.runtime;

import java.io.Serializable;
import org.apache.flink.api.common.state.KeyedStateStore;
import org.apache.flink.runtime.state.KeyedStateBackend;

/** Brings the keyed state of a restored {@link MiniBatchOperator} into today's form. */
public interface StageMigration<E> extends Serializable {
    /**
     * Runs once, before the operator loads any key.
     *
     * @return the factory for the first load of each restored key, where the rest can be done key by key
     */
    MiniBatchOperator.LogicFactory<E> restore(
            KeyedStateBackend<String> backend, KeyedStateStore store, MiniBatchOperator.LogicFactory<E> logic)
            throws Exception;
}
