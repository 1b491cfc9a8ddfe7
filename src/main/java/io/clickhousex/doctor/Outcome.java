package io.clickhousex.doctor;

import java.util.List;
import java.util.Optional;

/** What came of connecting with a profile. */
sealed interface Outcome {
    record Connected(
            String version,
            double latencyMillis,
            Optional<String> database,
            List<Protection> protections,
            List<String> warnings)
            implements Outcome {}

    /** The server answers, and only its callers have logins for it. */
    record Reachable() implements Outcome {}

    record Failed(String error) implements Outcome {}

    /** {@code default} exists even for a user who has configured only other profiles. */
    record Unused() implements Outcome {}
}
