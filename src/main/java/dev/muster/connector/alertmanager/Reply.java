package dev.muster.connector.alertmanager;

/**
 * How a request to Alertmanager ended.
 *
 * @param reason for the log; it holds neither credentials nor the response body
 */
record Reply(Kind kind, String reason) {

    /** What is to be done with the alerts of the request. */
    enum Kind {
        ACCEPTED,
        /** The same request may work later. */
        UNAVAILABLE,
        /** Something in the body is wrong, so a part of it may still work. */
        INVALID,
        /** The address or the credentials are wrong. There is no retry before the next renewal. */
        REFUSED
    }

    static Reply of(int status) {
        String reason = "it answers HTTP " + status;
        if (status / 100 == 2) {
            return new Reply(Kind.ACCEPTED, reason);
        }
        if (status >= 500 || status == 408 || status == 429) {
            return unavailable(reason);
        }
        return switch (status) {
            case 400, 413, 422 -> new Reply(Kind.INVALID, reason);
            case 401, 403 -> new Reply(Kind.REFUSED, reason + ", so check the credentials under alerts");
            default -> new Reply(Kind.REFUSED, reason + ", so check the URL");
        };
    }

    static Reply unavailable(String reason) {
        return new Reply(Kind.UNAVAILABLE, reason);
    }
}
