package dev.muster.bench.sql;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.table.api.StatementSet;
import org.apache.flink.table.api.TableEnvironment;

/** Runs SQL scripts as one job. */
public final class Baseline {
    /**
     * Such a view is planned once. Flink would expand its text for each use, and name the correlation of an UNNEST anew
     * each time, so that nothing after one would be shared between outputs.
     */
    private static final Pattern TEMPORARY_VIEW =
            Pattern.compile("CREATE TEMPORARY VIEW (\\w+) AS(.*)", Pattern.DOTALL);

    private Baseline() {}

    /**
     * Plans and submits the job.
     *
     * @param scripts their names without {@code .sql}; all of their inserts form one statement set
     * @param options they win over tuning.properties
     */
    public static JobClient start(List<String> scripts, String input, String output, Configuration options)
            throws IOException {
        Properties tuning = new Properties();
        tuning.load(new StringReader(resource("tuning.properties")));
        Configuration all = new Configuration();
        tuning.stringPropertyNames().forEach(key -> all.setString(key, tuning.getProperty(key)));
        all.addAll(options);

        TableEnvironment tables = TableEnvironment.create(all);
        StatementSet inserts = tables.createStatementSet();
        for (String script : scripts) {
            for (String text : resource(script + ".sql").replaceAll("--.*", "").split(";", -1)) {
                String statement =
                        text.strip().replace("${input}", escape(input)).replace("${output}", escape(output));
                Matcher view = TEMPORARY_VIEW.matcher(statement);
                if (statement.startsWith("INSERT")) {
                    inserts.addInsertSql(statement);
                } else if (view.matches()) {
                    tables.createTemporaryView(view.group(1), tables.sqlQuery(view.group(2)));
                } else if (!statement.isEmpty()) {
                    tables.executeSql(statement);
                }
            }
        }
        return inserts.execute().getJobClient().orElseThrow();
    }

    private static String escape(String literal) {
        return literal.replace("'", "''");
    }

    private static String resource(String name) throws IOException {
        try (InputStream in = requireNonNull(Baseline.class.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
