package dev.muster.config;

import static java.util.Objects.requireNonNullElse;

import dev.muster.scheduler.Setting;
import java.math.BigDecimal;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/**
 * A value in the settings together with its place. Each accessor returns the value in the wanted type, or its
 * fallback if it is absent, or throws a {@link BadSetting} that names the place.
 *
 * <p>The setting decides the type, never YAML: {@code "3"} can be a number, and {@code 010}, {@code 1.10} and {@code no}
 * can be names.
 */
final class Section implements Setting {
    private static final String SERVER = "(?:[\\w.-]+|\\[[0-9a-fA-F:]+]):\\d{1,5}";
    private static final Pattern KAFKA =
            Pattern.compile("kafka://(" + SERVER + "(?:," + SERVER + ")*)/([\\w.-]{1,220})");
    private static final Pattern SCHEME = Pattern.compile("[a-zA-Z][a-zA-Z0-9+.-]*://|kafka:");

    private final @Nullable Node node;
    private final Node written;
    private final String path;

    /** Names a path for messages, as "file:line: key" or an option. The node is the nearest one that gives a line. */
    private final BiFunction<String, Node, String> places;

    Section(MappingNode root, BiFunction<String, Node, String> places) {
        this(root, root, "", places);
    }

    private Section(@Nullable Node node, Node written, String path, BiFunction<String, Node, String> places) {
        this.node = node;
        this.written = written;
        this.path = path;
        this.places = places;
    }

    @Override
    public Section get(String key) {
        return entries().getOrDefault(key, child(key, null, written));
    }

    private Section child(String key, @Nullable Node value, Node at) {
        return new Section(value, at, path.isEmpty() ? key : path + "." + key, places);
    }

    @Override
    public boolean present() {
        return node != null && !node.getTag().equals(Tag.NULL);
    }

    @Override
    public void allow(String... keys) {
        List<String> known = List.of(keys);
        entries().forEach((key, value) -> {
            if (!known.contains(key)) {
                throw value.bad("is not a setting; " + advice(key, known));
            }
        });
    }

    private static String advice(String key, List<String> known) {
        if (key.contains("\u00a0")) {
            return "it holds a no-break space, as text copied from a web page does";
        }
        String[] steps = key.split("\\.", 2);
        if (steps.length == 2 && known.contains(steps[0])) {
            return "write " + steps[1] + " indented under " + steps[0] + ":";
        }
        if (known.contains(key.split("[:=]", 2)[0].strip())) {
            return "a key is followed by a colon and a space";
        }
        return Spelling.nearest(key, known)
                .map(nearest -> "did you mean " + nearest + "?")
                .orElse("the ones here are " + String.join(", ", known));
    }

    Map<String, Section> entries() {
        if (!present()) {
            return Map.of();
        }
        if (!(node instanceof MappingNode mapping)) {
            throw bad("must be a mapping of keys to values");
        }
        Map<String, Section> entries = new LinkedHashMap<>();
        for (NodeTuple entry : mapping.getValue()) {
            if (!(entry.getKeyNode() instanceof ScalarNode key)) {
                throw child("{...}", null, entry.getKeyNode()).bad("is not a key; is a template left unfilled?");
            }
            Section value = child(key.getValue(), entry.getValueNode(), key);
            if (entries.put(key.getValue(), value) != null) {
                throw value.bad("is given twice");
            }
        }
        return entries;
    }

    @Override
    public List<Section> items() {
        if (!(node instanceof SequenceNode list)) {
            return present() ? List.of(this) : List.of();
        }
        List<Node> items = list.getValue();
        return IntStream.range(0, items.size())
                .mapToObj(i -> new Section(items.get(i), items.get(i), path + "[" + i + "]", places))
                .toList();
    }

    String text() {
        if (!present()
                || !(node instanceof ScalarNode scalar)
                || scalar.getValue().isBlank()) {
            throw bad("must be a single value that is not empty");
        }
        if (scalar.isPlain() && scalar.getValue().matches("[“„‘].*[”“’]")) {
            throw bad("is in typographic quotes; use \" or '");
        }
        // YAML keeps the last line break of a block scalar, which is never meant as a part of the value.
        return scalar.getValue().replaceFirst("\n\\z", "");
    }

    String text(String fallback) {
        return present() ? text() : fallback;
    }

    @Override
    public @Nullable String textOrNull() {
        return present() ? text() : null;
    }

    /** The text of a value whose letter case and surrounding spaces mean nothing, in lower case. */
    String word() {
        return text().strip().toLowerCase(Locale.ROOT);
    }

    Map<String, String> texts() {
        Map<String, String> texts = new LinkedHashMap<>();
        entries().forEach((key, value) -> texts.put(key, value.text()));
        return texts;
    }

    boolean bool(boolean fallback) {
        if (!present()) {
            return fallback;
        }
        return switch (word()) {
            case "true", "yes", "on" -> true;
            case "false", "no", "off" -> false;
            default -> throw bad("must be true or false");
        };
    }

    @Override
    public int between(int min, int max, int fallback) {
        if (!present()) {
            return fallback;
        }
        if (word().matches("\\d{1,9}(\\.0+)?")) {
            int number = (int) Double.parseDouble(word());
            if (number >= min && number <= max) {
                return number;
            }
        }
        throw bad("must be a whole number from " + min + " to " + max);
    }

    /** One of some words, which are in lower case. */
    String oneOf(List<String> words, String fallback) {
        String word = present() ? word().replace('_', '-') : fallback;
        if (!words.contains(word)) {
            throw bad("must be one of " + String.join(", ", words)
                    + Spelling.nearest(word, words)
                            .map(nearest -> "; did you mean " + nearest + "?")
                            .orElse(""));
        }
        return word;
    }

    <E extends Enum<E>> E oneOf(E fallback) {
        List<E> constants = List.of(fallback.getDeclaringClass().getEnumConstants());
        List<String> words = constants.stream().map(E::toString).toList();
        return constants.get(words.indexOf(oneOf(words, fallback.toString())));
    }

    Duration duration(Duration fallback) {
        return present() ? Durations.parse(text().strip(), this::bad) : fallback;
    }

    @Override
    public Duration positiveDuration(Duration fallback) {
        Duration duration = duration(fallback);
        if (duration.isZero()) {
            throw bad("must be longer than 0s");
        }
        return duration;
    }

    /** A percentage above 0 and below 100, as a fraction. */
    double percentage(double fallback) {
        if (!present()) {
            return fallback;
        }
        String text = word();
        double fraction = text.matches("\\d{1,2}(\\.\\d{1,9})? ?%")
                ? new BigDecimal(text.replace("%", "").strip()).movePointLeft(2).doubleValue()
                : 0;
        if (fraction == 0) {
            throw bad("must be a percentage above 0% and below 100%, such as 99.9%");
        }
        return fraction;
    }

    Endpoint endpointOrServer() {
        if (!text().matches("(?s)https?://.*")) {
            return endpoint();
        }
        // Also one that a slash in the password has made part of the path, where messages would show it.
        if (text().contains("@")) {
            throw bad("must not hold credentials in this form; give --password-file");
        }
        return new Endpoint.Server(httpUrl());
    }

    Endpoint endpoint() {
        String text = text();
        if (text.equals("-")) {
            return new Endpoint.Standard();
        }
        if (!SCHEME.matcher(text).lookingAt()) {
            return new Endpoint.Local(text);
        }
        Matcher kafka = KAFKA.matcher(text);
        if (!kafka.matches()) {
            throw bad("must be a path, - or kafka://HOST:PORT[,HOST:PORT...]/NAME");
        }
        return new Endpoint.Kafka(kafka.group(1), kafka.group(2));
    }

    @Override
    public URI httpUrl() {
        String problem = "must be a URL such as http://HOST:PORT or https://HOST:PORT";
        try {
            URI url = new URI(text().replaceAll("/+$", ""));
            if (url.getRawUserInfo() != null) {
                throw bad("must not hold credentials, which would be stored in the job graph");
            }
            if (!List.of("http", "https").contains(requireNonNullElse(url.getScheme(), ""))
                    || url.getHost() == null
                    || url.getPort() > 65_535
                    || url.getRawQuery() != null
                    || url.getRawFragment() != null) {
                throw bad(problem);
            }
            return url;
        } catch (URISyntaxException e) {
            throw bad(problem);
        }
    }

    @Override
    public BadSetting bad(String problem) {
        return new BadSetting(places.apply(path, written) + " " + problem);
    }
}
