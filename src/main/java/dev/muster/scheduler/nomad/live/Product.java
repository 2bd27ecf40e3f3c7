package dev.muster.scheduler.nomad.live;

import java.util.Locale;

/** The HashiCorp servers that the source calls. Tokens and TLS work alike in both, under different names. */
enum Product {
    NOMAD("Nomad", "NOMAD_TOKEN"),
    CONSUL("Consul", "CONSUL_HTTP_TOKEN");

    private final String title;
    private final String tokenVariable;

    Product(String title, String tokenVariable) {
        this.title = title;
        this.tokenVariable = tokenVariable;
    }

    /** The variable that its CLI reads, such as {@code NOMAD_CACERT}. */
    String variable(String suffix) {
        return name() + "_" + suffix;
    }

    String tokenVariable() {
        return tokenVariable;
    }

    String tokenHeader() {
        return "X-" + title + "-Token";
    }

    /** Its section of the settings. */
    String section() {
        return title.toLowerCase(Locale.ROOT);
    }

    @Override
    public String toString() {
        return title;
    }
}
