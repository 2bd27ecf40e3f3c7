package dev.muster.view.web;

import dev.muster.config.BadSetting;
import dev.muster.view.OutputAccess;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The reading commands, which the routes under {@code /api/v1/} run. */
public interface Commands {
    Set<String> names();

    /**
     * Runs one.
     *
     * @param parameters its arguments, under the names of its options without their dashes
     * @throws BadSetting for a wrong call
     * @throws IOException if the output cannot be read
     */
    Reply run(String name, List<Map.Entry<String, String>> parameters, OutputAccess output, boolean colour)
            throws IOException, InterruptedException;
}
