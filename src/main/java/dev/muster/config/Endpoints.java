package dev.muster.config;

import static java.util.Objects.requireNonNullElse;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the addresses in the settings. */
final class Endpoints {
    private static final String SERVER = "(?:[\\w.-]+|\\[[0-9a-fA-F:]+]):\\d{1,5}";
    private static final Pattern KAFKA =
            Pattern.compile("kafka://(" + SERVER + "(?:," + SERVER + ")*)/([\\w.-]{1,220})");
    private static final Pattern SCHEME = Pattern.compile("[a-zA-Z][a-zA-Z0-9+.-]*://|kafka:");

    private Endpoints() {}

    static Endpoint endpoint(Section setting) {
        String text = setting.text();
        if (text.equals("-")) {
            return new Endpoint.Standard();
        }
        if (!SCHEME.matcher(text).lookingAt()) {
            return new Endpoint.Local(text);
        }
        Matcher kafka = KAFKA.matcher(text);
        if (!kafka.matches()) {
            throw setting.bad("must be a path, - or kafka://HOST:PORT[,HOST:PORT...]/NAME");
        }
        return new Endpoint.Kafka(kafka.group(1), kafka.group(2));
    }

    static URI httpUrl(Section setting) {
        String complaint = "must be a URL such as http://HOST:PORT or https://HOST:PORT";
        try {
            URI url = new URI(setting.text().replaceAll("/+$", ""));
            if (url.getRawUserInfo() != null) {
                throw setting.bad("must not hold credentials, which would be stored in the job graph");
            }
            if (!List.of("http", "https").contains(requireNonNullElse(url.getScheme(), ""))
                    || url.getHost() == null
                    || url.getPort() > 65_535
                    || url.getRawQuery() != null
                    || url.getRawFragment() != null) {
                throw setting.bad(complaint);
            }
            return url;
        } catch (URISyntaxException e) {
            throw setting.bad(complaint);
        }
    }
}
