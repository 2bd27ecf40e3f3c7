package dev.muster.upgrade;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.flink.api.common.functions.AggregateFunction;
import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.streaming.api.operators.StreamingRuntimeContext;

/**
 * Exchanges restored operator state between subtasks through the JobManager's {@code GlobalAggregateManager}, which
 * only the internal {@link StreamingRuntimeContext} exposes.
 *
 * <p>Notes are strings, because Flink's RPC cannot load the job's classes.
 */
record Noticeboard(RuntimeContext context, String topic) {
    private static final long POLL_MILLIS = 20;

    /** Posts this subtask's notes in place of its earlier ones. */
    void post(List<String> notes) throws IOException {
        exchange(Map.of(context.getTaskInfo().getIndexOfThisSubtask(), new ArrayList<>(notes)));
    }

    /** The notes that have been posted so far. */
    List<String> read() throws IOException {
        return exchange(Map.of()).values().stream().flatMap(List::stream).toList();
    }

    /** Posts this subtask's notes, and gives those of all the operator's subtasks. Each of them has to call it. */
    List<String> gather(List<String> notes) throws IOException, InterruptedException {
        int subtasks = context.getTaskInfo().getNumberOfParallelSubtasks();
        post(notes);
        while (exchange(Map.of()).size() < subtasks) {
            Thread.sleep(POLL_MILLIS);
        }
        return read();
    }

    private Map<Integer, List<String>> exchange(Map<Integer, List<String>> posted) throws IOException {
        return ((StreamingRuntimeContext) context)
                .getGlobalAggregateManager()
                .updateGlobalAggregate(topic, posted, new BySubtask());
    }

    private static final class BySubtask
            implements AggregateFunction<
                    Map<Integer, List<String>>, Map<Integer, List<String>>, Map<Integer, List<String>>> {
        private static final long serialVersionUID = 1L;

        @Override
        public Map<Integer, List<String>> createAccumulator() {
            return Map.of();
        }

        @Override
        public Map<Integer, List<String>> add(Map<Integer, List<String>> posted, Map<Integer, List<String>> board) {
            return merge(board, posted);
        }

        @Override
        public Map<Integer, List<String>> merge(Map<Integer, List<String>> older, Map<Integer, List<String>> newer) {
            Map<Integer, List<String>> both = new TreeMap<>(older);
            both.putAll(newer);
            return both;
        }

        @Override
        public Map<Integer, List<String>> getResult(Map<Integer, List<String>> board) {
            return board;
        }
    }
}
