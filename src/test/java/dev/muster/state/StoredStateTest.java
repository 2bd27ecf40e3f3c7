package dev.muster.state;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.muster.config.Settings;
import dev.muster.input.update.Update;
import dev.muster.job.MusterJob;
import dev.muster.log.SerializedRecord;
import dev.muster.log.row.SourcesRow;
import dev.muster.serial.CompactSnapshot;
import dev.muster.serial.CompactType;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.api.common.serialization.SerializerConfigImpl;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Guards what savepoints depend on. */
class StoredStateTest {
    private static final Path LAYOUT = Path.of("src/test/resources/stored/layout.txt");

    static Stream<Class<?>> storedTypes() {
        return new ClassFileImporter()
                .withImportOption(new ImportOption.DoNotIncludeTests()).importPackages("dev.muster.state").stream()
                        .<Class<?>>map(JavaClass::reflect)
                        .filter(type -> Modifier.isPublic(type.getModifiers())
                                && !type.isInterface()
                                && type != Labels.class
                                && type != SmallMap.class)
                        .filter(type -> !type.getName().contains("Builder"));
    }

    @ParameterizedTest
    @MethodSource("storedTypes")
    @ValueSource(classes = {Update.class, SerializedRecord.class, SourcesRow.class})
    void shouldHaveAStoredForm(Class<?> type) {
        assertThat(CompactType.of(type)
                        .createSerializer(new SerializerConfigImpl())
                        .snapshotConfiguration())
                .isInstanceOf(CompactSnapshot.class);
    }

    /** A line may be added once its field is meant to stay. To change or remove one takes an entry in {@code upgrade}. */
    @Test
    void shouldHaveExactlyTheRecordedFieldsAndConstants() throws IOException {
        List<String> layout = storedTypes()
                .flatMap(type -> Arrays.stream(type.getDeclaredFields())
                        .filter(field -> field.isEnumConstant() || !Modifier.isStatic(field.getModifiers()))
                        .map(field -> type.getName() + "." + field.getName()
                                + (field.isEnumConstant()
                                        ? ""
                                        : " " + field.getGenericType().getTypeName())))
                .map(line -> line.replaceAll("dev\\.muster\\.state\\.([a-z]+\\.)?", "")
                        .replaceAll("java\\.\\w+\\.", ""))
                .sorted()
                .toList();
        Path found = Files.write(Path.of("target/layout.txt"), layout);

        assertThat(found).hasSameTextualContentAs(LAYOUT);
    }

    @Test
    void shouldKeepItsUidsAndItsMaximumParallelism(@TempDir Path folder) {
        StreamExecutionEnvironment env = StreamExecutionEnvironment.createLocalEnvironment();
        MusterJob.wire(
                env,
                Settings.read(
                        null,
                        Map.of(
                                "nomad.url",
                                "http://127.0.0.1:1",
                                "input",
                                "kafka://127.0.0.1:1/requests",
                                "output",
                                folder.toString())));

        assertThat(env.getMaxParallelism()).isEqualTo(720);
        assertThat(env.getStreamGraph().getStreamNodes())
                .extracting(StreamNode::getTransformationUID)
                .containsExactlyInAnyOrder(
                        "source-nomad",
                        "source-kafka:requests",
                        "clock-kafka:requests",
                        "status-kafka:requests",
                        "route:source-nomad",
                        "route:clock-kafka:requests",
                        "route:status-kafka:requests",
                        "merge",
                        "intake",
                        "by-job",
                        "by-node",
                        "coverage",
                        "by-system-job",
                        "by-parent",
                        "schedules",
                        "sla",
                        "freshness",
                        "handover",
                        "alert-limit",
                        "alerts",
                        "sink-folder",
                        "cluster:default");
    }
}
