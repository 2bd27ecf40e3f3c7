package dev.muster.state.cluster;

import static java.util.Objects.requireNonNullElse;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Ports of one host network, written as {@code 443}, {@code 8000-8100}, {@code public:443} or {@code *:22}. */
public record PortRange(String network, int from, int to) {
    public static final String SYNTAX = "a port or a range of ports, such as 443, \"8000-8100\" or \"public:443\"";
    public static final String DEFAULT_NETWORK = "default";
    public static final String EVERY_NETWORK = "*";

    private static final Pattern TEXT = Pattern.compile("(?:(.+):)?\\s*(\\d{1,5})(?:-(\\d{1,5}))?\\s*");
    private static final int MAX_PORT = 65_535;

    public static Optional<PortRange> parse(String text) {
        Matcher parts = TEXT.matcher(text);
        if (!parts.matches()) {
            return Optional.empty();
        }
        int from = Integer.parseInt(parts.group(2));
        int to = parts.group(3) == null ? from : Integer.parseInt(parts.group(3));
        return from < 1 || to < from || to > MAX_PORT
                ? Optional.empty()
                : Optional.of(new PortRange(requireNonNullElse(parts.group(1), DEFAULT_NETWORK), from, to));
    }

    public boolean overlaps(PortRange other) {
        return from <= other.to
                && other.from <= to
                && (network.equals(other.network)
                        || network.equals(EVERY_NETWORK)
                        || other.network.equals(EVERY_NETWORK));
    }

    @Override
    public String toString() {
        return (network.equals(DEFAULT_NETWORK) ? "" : network + ":") + from + (from == to ? "" : "-" + to);
    }
}
