package io.clickhousex.doctor;

import java.util.List;
import java.util.regex.Pattern;

/** What a login's grants rule out. A role, or a privilege that is not known here, rules out nothing. */
record LoginGrants(boolean barWrites, boolean barSources) {
    static final LoginGrants UNKNOWN = new LoginGrants(false, false);

    private static final List<String> ROLE = List.of("a role");
    private static final Pattern READS = Pattern.compile("SELECT|SHOW( [A-Z ]+)?|dictGet");
    private static final Pattern LOCAL_WRITES =
            Pattern.compile("INSERT|TRUNCATE|OPTIMIZE|(ALTER|CREATE|DROP|UNDROP) (TABLE|VIEW|DATABASE|UPDATE|DELETE)");
    private static final Pattern QUOTED = Pattern.compile("`(?:[^`\\\\]++|\\\\.)*+`");

    /** Takes the lines of {@code SHOW GRANTS}. */
    static LoginGrants of(List<String> lines) {
        List<String> beyondReading = lines.stream()
                .filter(line -> !line.startsWith("REVOKE "))
                .flatMap(line -> privileges(line).stream())
                .filter(READS.asMatchPredicate().negate())
                .toList();
        return new LoginGrants(
                beyondReading.isEmpty(), beyondReading.stream().allMatch(LOCAL_WRITES.asMatchPredicate()));
    }

    /** Whether a line of {@code SHOW GRANTS} gives privileges, and not roles. */
    static boolean givesPrivileges(String line) {
        return line.startsWith("GRANT ") && !List.of(ROLE, List.of("USAGE")).contains(privileges(line));
    }

    private static List<String> privileges(String line) {
        String bare = QUOTED.matcher(line).replaceAll("name").replaceAll("\\([^)]*\\)", "");
        int on = bare.indexOf(" ON ");
        return on < 0 ? ROLE : List.of(bare.substring("GRANT ".length(), on).split(", ", -1));
    }
}
