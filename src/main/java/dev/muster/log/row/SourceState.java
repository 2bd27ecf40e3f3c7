package dev.muster.log.row;

import dev.muster.state.Labels;

/** How far a source can be trusted, from best to worst. */
public enum SourceState {
    /** It has confirmed that it has read all there is. */
    LIVE,
    /** A replay has reached the end of its input. */
    ENDED,
    CATCHING_UP,
    /** It has lost contact, or nothing has been heard for too long. */
    STALE;

    @Override
    public String toString() {
        return Labels.kebab(this);
    }
}
