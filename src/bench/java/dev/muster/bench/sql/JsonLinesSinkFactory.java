package dev.muster.bench.sql;

import java.util.Set;
import org.apache.flink.api.common.serialization.SerializationSchema;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.format.EncodingFormat;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.sink.SinkV2Provider;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.DynamicTableSinkFactory;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.factories.SerializationFormatFactory;
import org.apache.flink.table.types.DataType;

/**
 * The connector {@code json-lines}: appends each new value of a row to a file, as Muster does.
 *
 * <p>Flink's own file connector takes updates only in a change format, which writes each old value too. That would
 * double a baseline's output.
 */
public final class JsonLinesSinkFactory implements DynamicTableSinkFactory {
    private static final ConfigOption<String> PATH =
            ConfigOptions.key("path").stringType().noDefaultValue();
    private static final ConfigOption<String> FORMAT =
            ConfigOptions.key("format").stringType().defaultValue("json");
    private static final ConfigOption<Boolean> REMOVALS =
            ConfigOptions.key("removals").booleanType().defaultValue(false);

    @Override
    public String factoryIdentifier() {
        return "json-lines";
    }

    @Override
    public Set<ConfigOption<?>> requiredOptions() {
        return Set.of(PATH);
    }

    @Override
    public Set<ConfigOption<?>> optionalOptions() {
        return Set.of(FORMAT, REMOVALS);
    }

    @Override
    public DynamicTableSink createDynamicTableSink(Context context) {
        FactoryUtil.TableFactoryHelper helper = FactoryUtil.createTableFactoryHelper(this, context);
        return new Upserts(
                helper.getOptions().get(PATH),
                helper.getOptions().get(REMOVALS),
                helper.discoverEncodingFormat(SerializationFormatFactory.class, FORMAT),
                context.getPhysicalRowDataType());
    }

    private record Upserts(
            String folder, boolean removals, EncodingFormat<SerializationSchema<RowData>> format, DataType rowType)
            implements DynamicTableSink {
        @Override
        public ChangelogMode getChangelogMode(ChangelogMode requested) {
            return removals ? ChangelogMode.all() : ChangelogMode.upsert();
        }

        @Override
        public SinkRuntimeProvider getSinkRuntimeProvider(DynamicTableSink.Context context) {
            return SinkV2Provider.of(
                    new JsonLinesSink(folder, format.createRuntimeEncoder(context, rowType), removals));
        }

        @Override
        public DynamicTableSink copy() {
            return this;
        }

        @Override
        public String asSummaryString() {
            return "JSON Lines";
        }
    }
}
