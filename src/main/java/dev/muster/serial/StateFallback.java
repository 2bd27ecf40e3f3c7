package dev.muster.serial;

import java.io.Serializable;
import java.util.List;
import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.api.common.state.OperatorStateStore;

/** Finds the entries of an operator's list state where a restored snapshot has them under another name or in another operator. */
public interface StateFallback<T> extends Serializable {
    /** The entries, or none if there is nothing to take over. */
    List<T> find(OperatorStateStore store, RuntimeContext runtime) throws Exception;

    static <T> StateFallback<T> none() {
        return (store, runtime) -> List.of();
    }
}
