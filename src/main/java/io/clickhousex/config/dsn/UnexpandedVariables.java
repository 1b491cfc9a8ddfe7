package io.clickhousex.config.dsn;

import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Notices a variable that a host passed on as it was typed. A real password may look like one, so this only ever
 * explains a fault or warns, and it quotes nothing.
 */
public final class UnexpandedVariables {
    private static final String CAUSE = " seems to hold a variable, such as ${NAME}, that the host did not expand."
            + " Set it where the host starts and in the host's own syntax, or write the value itself.";

    /** The forms of Claude Code, Cursor, VS Code, OpenCode and templates. */
    private static final Pattern BRACED =
            Pattern.compile("\\$\\{[A-Za-z_][^{}]*+}|\\{(env|file):[^{}]++}|\\{\\{ *+[A-Za-z_.][^{}]*+}}");

    /** Those of shells, which count only as a whole part of a DSN. */
    private static final Pattern BARE = Pattern.compile(
            "(?<![^:/@?=])(\\$(env:)?[A-Z_][A-Z0-9_]++|\\$\\([^()]++\\)|%[A-Z_][A-Z0-9_]{2,}+%)(?![^:/@?&])");

    private UnexpandedVariables() {}

    /** The likely cause and the mend of a rejected login, if it has one. */
    public static Optional<String> inLogin(Dsn dsn) {
        String login = String.join(
                ":", dsn.user(), dsn.password(), dsn.options().accessToken().orElse(""));
        return Optional.of("The login" + CAUSE).filter(unused -> mayBeIn(login));
    }

    public static boolean mayBeIn(String text) {
        return isPlainlyIn(text) || BARE.matcher(text).find();
    }

    public static boolean isPlainlyIn(String text) {
        return BRACED.matcher(text).find();
    }

    public static String explain(String subject) {
        return subject + CAUSE;
    }
}
