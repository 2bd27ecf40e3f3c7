package dev.muster.log.sink.folder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.log.folder.JournalScope;
import dev.muster.log.row.StreamName;
import dev.muster.log.sink.folder.FolderPosition.OfStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class FolderPositionSerializerTest {
    private final FolderPositionSerializer serializer = new FolderPositionSerializer();

    private static byte[] json(String text) {
        return text.replace('\'', '"').getBytes(StandardCharsets.UTF_8);
    }

    @Test
    void shouldReadAndWriteTheStoredForm() throws IOException {
        byte[] stored = json("{'epoch':7,'lengths':{'runs':9000},'checksums':{'runs':123},"
                + "'generations':{'runs':{'number':2,'since':5,'carried':10,'leftRecords':true}},"
                + "'incomplete':['job-stats']}");
        OfStream runs = new OfStream(new Generation(2, 5L, 10, true), 9000, new TailChecksum(4096, 123), null);
        FolderPosition position = new FolderPosition(7, Map.of("runs", runs), Set.of("job-stats"), null);

        assertThat(serializer.deserialize(1, stored)).isEqualTo(position);
        assertThat(serializer.serialize(position)).isEqualTo(stored);
    }

    @Test
    void shouldReadAndWriteTheChecksumOfAWholeFile() throws IOException {
        byte[] stored =
                json("{'epoch':7,'lengths':{'job-stats':9},'checksums':{'job-stats':1},'contents':{'job-stats':2},"
                        + "'generations':{'job-stats':{'number':0,'carried':0,'leftRecords':false}},'incomplete':[]}");
        OfStream jobs = new OfStream(Generation.FIRST, 9, new TailChecksum(9, 1), 2L);
        FolderPosition position = new FolderPosition(7, Map.of("job-stats", jobs), Set.of(), null);

        assertThat(serializer.deserialize(1, stored)).isEqualTo(position);
        assertThat(serializer.serialize(position)).isEqualTo(stored);
    }

    @Test
    void shouldReadAndWriteTheStoredFormOfAJournal() throws IOException {
        byte[] stored = json("{'epoch':7,'lengths':{},'checksums':{},'generations':{},'incomplete':[],'journal':"
                + "{'scope':{'wholeSince':5,'metaKeys':{'team':3},'violationsSince':4},"
                + "'lastSeq':9,'reached':8,'held':['line']}}");
        var journal = new JournalQueue.State(new JournalScope(5, Map.of("team", 3L), 4L), 9, 8, List.of("line"));
        FolderPosition position = new FolderPosition(7, Map.of(), Set.of(), journal);

        assertThat(serializer.deserialize(1, stored)).isEqualTo(position);
        assertThat(serializer.serialize(position)).isEqualTo(stored);
    }

    @Test
    void shouldReadLengthsAloneAsUncompactedFilesWithAnyContent() throws IOException {
        FolderPosition position = serializer.deserialize(1, json("{'epoch':7,'lengths':{'runs':9000}}"));

        assertThat(position.of(StreamName.RUNS))
                .isEqualTo(new OfStream(Generation.FIRST, 9000, TailChecksum.OF_NOTHING, null));
        assertThat(position.of(StreamName.SLA_STATS)).isEqualTo(OfStream.START);
    }

    @Test
    void shouldRefuseALaterVersion() {
        assertThatThrownBy(() -> serializer.deserialize(2, json("{}"))).hasMessageContaining("A later release");
    }
}
