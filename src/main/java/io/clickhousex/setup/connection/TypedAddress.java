package io.clickhousex.setup.connection;

import io.clickhousex.config.dsn.Dsn;
import io.clickhousex.config.dsn.EmbeddedDsn;
import io.clickhousex.config.input.Environment;
import io.clickhousex.config.input.PercentEncoding;
import io.clickhousex.core.UserException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An answer to the question for an address: anything from a folder or a bare host name to a whole DSN. */
record TypedAddress(String text, Dsn dsn) {
    private static final Pattern QUOTED = Pattern.compile("^([\"'])(.*)\\1$");
    /** Not the root, from which every file could be read, and not an address that lacks only its scheme. */
    private static final Pattern FOLDER = Pattern.compile("~/.+|/[^/].*");

    private static final Pattern LOGIN = Pattern.compile("^(\\w++://)(?:[^/?]*@)?");
    private static final Pattern KNOWN_FOR_TLS =
            Pattern.compile("(?i)[^/?]*(:(443|8443|9440)|\\.clickhouse\\.cloud(:\\d+)?)([/?].*)?");
    private static final Pattern RELATIVE_PATH = Pattern.compile(
            "(?i)^chdb://\\.|[?&](ca_cert|client_cert|client_cert_key|files|cwd)=(?!$|[&/~\\\\]|%2F|%7E|%5C|[a-z](:|%3A))");

    /** @throws UserException with a cause that quotes nothing of the answer */
    static TypedAddress parse(String answer, Environment environment) {
        String bare = QUOTED.matcher(answer.strip()).replaceFirst("$2").strip();
        if (FOLDER.matcher(bare).matches()) {
            // A terminal escapes the path of a folder that is dropped on it, unless it quotes it.
            String folder = bare.equals(answer.strip()) ? bare.replaceAll("\\\\(.)", "$1") : bare;
            bare = "chdb://?files=" + PercentEncoding.encodePath(folder);
        }
        String scheme = KNOWN_FOR_TLS.matcher(bare).matches() ? "https://" : "http://";
        String text = bare.matches("[^/?]*://.*") ? bare : scheme + bare;
        Dsn dsn = Dsn.parse(text, environment);
        // Such a path would pass the trial, and then fail in the host.
        if (RELATIVE_PATH.matcher(text).find()) {
            throw new UserException("A host starts the server in another folder, so give each path in full.");
        }
        return new TypedAddress(text, dsn);
    }

    boolean needsLogin() {
        return dsn.embedded().isEmpty()
                && dsn.password().isEmpty()
                && dsn.options().accessToken().isEmpty();
    }

    String withLogin(String user, String password) {
        String login =
                PercentEncoding.encode(user) + (password.isEmpty() ? "" : ":" + PercentEncoding.encode(password));
        return LOGIN.matcher(text).replaceFirst("$1" + Matcher.quoteReplacement(login) + "@");
    }

    /** Without the login and the options, which may be secret. */
    @Override
    public String toString() {
        return dsn.embedded().flatMap(EmbeddedDsn::files).map(EmbeddedDsn::text).orElseGet(dsn::toString);
    }
}
