package io.clickhousex.doctor;

import java.util.List;
import java.util.Optional;

/** What came of connecting with a profile. */
sealed interface ConnectionOutcome {
    record Connected(
            String version,
            double latencyMillis,
            Optional<String> database,
            List<Protection> protections,
            List<String> warnings,
            Optional<ClusterFindings> cluster)
            implements ConnectionOutcome {}

    /** The server answers, and only its callers have logins for it. */
    record Reachable() implements ConnectionOutcome {}

    record Failed(String error) implements ConnectionOutcome {}

    /** {@code default} exists even for a user who has configured only other profiles. */
    record Unused() implements ConnectionOutcome {}
}
