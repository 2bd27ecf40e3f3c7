package dev.muster.config;

import dev.muster.state.Labels;

/** The delivery guarantee of the Kafka output. */
public enum Delivery {
    AT_LEAST_ONCE,
    EXACTLY_ONCE;

    @Override
    public String toString() {
        return Labels.kebab(this);
    }
}
