package dev.muster.log.sink;

import dev.muster.log.SerializedRecord;
import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.streaming.api.datastream.DataStream;

/** Writes all streams to standard output as JSON Lines. */
public record StandardOutput() implements Sink<SerializedRecord> {
    public static void write(DataStream<SerializedRecord> records) {
        records.sinkTo(new StandardOutput()).uid("sink-stdout").name("stdout").setParallelism(1);
    }

    @Override
    public SinkWriter<SerializedRecord> createWriter(WriterInitContext context) {
        // System.out swallows IOExceptions, and so would hide a broken pipe.
        OutputStream out = new BufferedOutputStream(new FileOutputStream(FileDescriptor.out), 1 << 16);
        return new LineWriter(context.getProcessingTimeService()) {
            @Override
            protected void append(SerializedRecord record) throws IOException {
                out.write(record.json());
                out.write('\n');
            }

            @Override
            protected void flushStreams() throws IOException {
                out.flush();
            }

            @Override
            public void close() {}
        };
    }
}
