package dev.muster.connector.kafka;

import org.apache.flink.api.common.TaskInfo;

/**
 * The partitions that one subtask reads: those whose number modulo the parallelism is its index. As this needs no
 * coordinator, a subtask can hold its watermark for a new partition as soon as a lookup shows it.
 */
record PartitionAssignment(int subtask, int subtasks) {
    static PartitionAssignment of(TaskInfo task) {
        return new PartitionAssignment(task.getIndexOfThisSubtask(), task.getNumberOfParallelSubtasks());
    }

    boolean has(int partition) {
        return partition % subtasks == subtask;
    }
}
