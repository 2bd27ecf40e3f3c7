package dev.muster.config;

import dev.muster.state.Labels;

/** What Kafka output promises across a failure. */
public enum Delivery {
    AT_LEAST_ONCE,
    EXACTLY_ONCE;

    @Override
    public String toString() {
        return Labels.kebab(this);
    }
}
