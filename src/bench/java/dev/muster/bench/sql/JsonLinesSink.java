package dev.muster.bench.sql;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.flink.api.common.serialization.SerializationSchema;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.table.data.RowData;
import org.apache.flink.types.RowKind;

/**
 * One file for each subtask, in which a key's last line is its current row.
 *
 * @param removals whether a retracted row is written again, with {@code "deleted":true}. The workloads remove no task,
 *     job or node, so only a filtered table needs that: in the others a retraction is followed by the row's next value
 */
record JsonLinesSink(String folder, SerializationSchema<RowData> json, boolean removals) implements Sink<RowData> {
    private static final byte[] DELETED = ",\"deleted\":true}\n".getBytes(StandardCharsets.UTF_8);

    @Override
    public SinkWriter<RowData> createWriter(WriterInitContext context) throws IOException {
        try {
            json.open(context.asSerializationSchemaInitializationContext());
        } catch (Exception e) {
            throw new IOException(e);
        }
        Path file = Files.createDirectories(Path.of(folder))
                .resolve(context.getTaskInfo().getIndexOfThisSubtask() + ".jsonl");
        OutputStream out = new BufferedOutputStream(Files.newOutputStream(file), 1 << 16);
        return new SinkWriter<>() {
            @Override
            public void write(RowData row, Context unused) throws IOException {
                if (row.getRowKind() == RowKind.INSERT || row.getRowKind() == RowKind.UPDATE_AFTER) {
                    out.write(json.serialize(row));
                    out.write('\n');
                } else if (removals) {
                    byte[] object = json.serialize(row);
                    out.write(object, 0, object.length - 1);
                    out.write(DELETED);
                }
            }

            @Override
            public void flush(boolean endOfInput) throws IOException {
                out.flush();
            }

            @Override
            public void close() throws IOException {
                out.close();
            }
        };
    }
}
