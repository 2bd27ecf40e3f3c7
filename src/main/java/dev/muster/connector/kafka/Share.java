package dev.muster.connector.kafka;

import org.apache.flink.api.common.TaskInfo;

/**
 * The partitions of a topic that one subtask reads. They follow from its index alone, so a subtask knows of a new
 * partition that it is its own, and holds its watermark for it, as soon as a lookup shows it.
 */
record Share(int subtask, int subtasks) {
    static Share of(TaskInfo task) {
        return new Share(task.getIndexOfThisSubtask(), task.getNumberOfParallelSubtasks());
    }

    boolean has(int partition) {
        return partition % subtasks == subtask;
    }
}
