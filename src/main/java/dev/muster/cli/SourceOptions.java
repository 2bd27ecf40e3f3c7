package dev.muster.cli;

import dev.muster.config.BadSetting;
import dev.muster.config.Settings;
import dev.muster.view.web.PasswordAuthenticator;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say where the output is. They can name files, so they never pass between a command and a server. */
class SourceOptions {
    private static final Pattern USER_INFO = Pattern.compile("^(https?://)([^/]*)@");

    @Option(
            names = "--from",
            paramLabel = "DEST",
            description = "The --output of the run: a folder, or kafka://HOST:PORT[,...]/PREFIX. Every command but"
                    + " serve and backtest also takes the http:// or https:// URL of a running serve.")
    private @Nullable String from;

    @Option(
            names = "--config",
            paramLabel = "FILE",
            description = "A settings file, for its keys from (or else output), cluster, kafka and queueOrder. Options"
                    + " win over it.")
    private @Nullable Path config;

    /** The settings never hold the credentials of a URL. */
    Settings settings(@Nullable String cluster) {
        Map<String, @Nullable String> options = new HashMap<>();
        options.put("from", from == null ? null : USER_INFO.matcher(from).replaceFirst("$1"));
        options.put("cluster", cluster);
        options.values().removeIf(Objects::isNull);
        return Settings.read(config, options);
    }

    /** Adds the password that a server may want. */
    static final class WithPassword extends SourceOptions {
        @Option(
                names = "--password-file",
                paramLabel = "FILE",
                description = "A file with the password of the serve that --from names.")
        private @Nullable Path passwordFile;

        /** {@code USER:PASSWORD}, from the file or else from the URL. */
        @Nullable
        String credentials() {
            if (passwordFile != null) {
                return "muster:" + PasswordAuthenticator.password(passwordFile);
            }
            Matcher url = USER_INFO.matcher(Objects.toString(super.from, ""));
            try {
                return url.find() ? URLDecoder.decode(url.group(2).replace("+", "%2B"), StandardCharsets.UTF_8) : null;
            } catch (IllegalArgumentException e) {
                throw new BadSetting("--from has a password that is not percent-encoded; give --password-file");
            }
        }
    }
}
