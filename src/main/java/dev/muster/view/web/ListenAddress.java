package dev.muster.view.web;

import dev.muster.config.BadSetting;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where the server listens, and under which names it answers.
 *
 * <p>Loopback alone does not keep other machines out: a web page can point its own name at 127.0.0.1, and then read the
 * server through the user's browser (DNS rebinding). Such a request carries that page's name as its {@code Host}.
 *
 * @param allowedHosts in lower case; empty if any name will do
 */
public record ListenAddress(String text, InetSocketAddress socket, Set<String> allowedHosts) {
    private static final String HOST = "([\\w.-]+|\\[[0-9a-fA-F:]+])";
    private static final Pattern ADDRESS = Pattern.compile(HOST + ":(\\d{1,5})");
    private static final Pattern HOST_HEADER = Pattern.compile(HOST + "(:\\d*)?");
    private static final Pattern LOOPBACK = Pattern.compile("localhost\\.?|127(\\.\\d{1,3}){3}|\\[[0:]+:1]");

    /**
     * Reads the options {@code --listen} and {@code --allow-host}.
     *
     * @throws BadSetting if one is malformed
     */
    public static ListenAddress of(String listen, List<String> allowedHosts) {
        Matcher parts = ADDRESS.matcher(listen);
        if (!parts.matches() || Integer.parseInt(parts.group(2)) > 65_535) {
            throw new BadSetting("--listen must be HOST:PORT, such as 127.0.0.1:8470");
        }
        if (!allowedHosts.stream().allMatch(host -> host.matches(HOST))) {
            throw new BadSetting("--allow-host must be a name without a port, such as muster.example.com");
        }
        InetSocketAddress socket = new InetSocketAddress(parts.group(1), Integer.parseInt(parts.group(2)));
        if (allowedHosts.isEmpty()
                && (socket.isUnresolved() || !socket.getAddress().isLoopbackAddress())) {
            return new ListenAddress(listen, socket, Set.of());
        }
        return new ListenAddress(
                listen,
                socket,
                Stream.concat(Stream.of(parts.group(1)), allowedHosts.stream())
                        .map(host -> host.toLowerCase(Locale.ROOT))
                        .collect(Collectors.toUnmodifiableSet()));
    }

    /** Whether to answer a request with this {@code Host} header. One that has none is not from a browser. */
    boolean accepts(@Nullable String hostHeader) {
        if (allowedHosts.isEmpty() || hostHeader == null) {
            return true;
        }
        Matcher parts = HOST_HEADER.matcher(hostHeader.toLowerCase(Locale.ROOT));
        return parts.matches()
                && (allowedHosts.contains(parts.group(1))
                        || LOOPBACK.matcher(parts.group(1)).matches());
    }
}
