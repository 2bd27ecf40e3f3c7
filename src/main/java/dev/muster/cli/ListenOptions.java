package dev.muster.cli;

import static java.util.Objects.requireNonNullElse;

import dev.muster.view.web.ListenAddress;
import dev.muster.view.web.PasswordAuthenticator;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where {@code serve} and {@code run --serve} listen, and whom they answer. */
final class ListenOptions {
    static final String ADDRESS = "127.0.0.1:8470";
    static final String PASSWORD_HELP =
            "Require the password in this file, by HTTP basic authentication under any user name. The"
                    + " file holds one line, and is read once.";

    @Option(
            names = "--listen",
            paramLabel = "HOST:PORT",
            description = "The address to serve on (default: " + ADDRESS + "). Port 0 takes a free one.")
    private @Nullable String listen;

    @Option(
            names = "--allow-host",
            paramLabel = "NAME",
            description = "Also answer requests whose Host header has this name, as from a proxy. Repeatable.")
    private @Nullable List<String> allowedHosts;

    @Option(names = "--password-file", paramLabel = "FILE", description = PASSWORD_HELP)
    private @Nullable Path passwordFile;

    boolean given() {
        return listen != null || allowedHosts != null || passwordFile != null;
    }

    ListenAddress address() {
        return ListenAddress.of(requireNonNullElse(listen, ADDRESS), requireNonNullElse(allowedHosts, List.of()));
    }

    @Nullable
    PasswordAuthenticator password() {
        return passwordFile == null ? null : PasswordAuthenticator.read(passwordFile);
    }
}
