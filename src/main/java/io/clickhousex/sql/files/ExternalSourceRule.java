package io.clickhousex.sql.files;

import io.clickhousex.config.dsn.EmbeddedDsn;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.lex.SqlQuoting;
import io.clickhousex.sql.lex.TablePositions;
import io.clickhousex.sql.lex.Tokens;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Admits what an embedded profile may read outside its database. What is not admitted here meets the usual rules. */
public final class ExternalSourceRule {
    private static final Pattern TAKES_URL = Pattern.compile("url|s3|gcs|oss|cosn|hdfs|azureblobstorage");
    private static final Pattern SERVERS =
            Pattern.compile("arrowflight|mongodb|mysql|postgresql|redis|remote|remotesecure|ytsaurus");

    /** Their metadata names further files, out of our sight. */
    private static final Pattern LAKES = Pattern.compile("(deltalake|hudi|iceberg|paimon)(azure|hdfs|local|s3)?|hive");

    private static final Pattern REMOTE_URL =
            Pattern.compile("(?i)((https?|s3a?|gs|gcs|oss|hdfs|abfss?|az)://|DefaultEndpointsProtocol=)[^\\\\]*+");

    /** The engine opens a table's name as a file, and these take one that may be computed. */
    private static final Pattern TAKES_TABLE = Pattern.compile(
            "loop|cluster(allreplicas)?|hascolumnintable|joinget(ornull)?|mergetree\\w*(index|indexes|projection)"
                    + "|prometheusquery(range)?|timeseries(data|metrics|samples|selector|tags)");

    private final EmbeddedDsn dsn;
    private final Set<String> clearedPaths = new HashSet<>();

    /** One for each statement. */
    public ExternalSourceRule(EmbeddedDsn dsn) {
        this.dsn = dsn;
    }

    /** The text with each path as an absolute one in {@code file(…)}, so that no bare name can reach the folder. */
    public String rewrite(String text, Map<String, String> bound) {
        if (dsn.files().isEmpty()) {
            return text;
        }
        Tokens tokens = Tokens.of(text, bound);
        StringBuilder out = new StringBuilder(text);
        List<FileMention> mentions = FileMention.in(tokens, TablePositions.in(tokens));
        if (mentions.size() > FileMention.MOST) {
            throw new UserException(
                    "The statement names more than " + FileMention.MOST + " paths. Use a glob, as in '*.csv'.");
        }
        PathConfinement folder = new PathConfinement(dsn);
        for (int i = mentions.size() - 1; i >= 0; i--) {
            FileMention mention = mentions.get(i);
            String path = folder.admit(mention.path());
            clearedPaths.add(path);
            boolean namesFormat = mention.first() < mention.last() && tokens.is(mention.last() + 1, ',');
            String arguments = SqlQuoting.literal(path)
                    + (namesFormat
                            ? ""
                            : ByteOrderMark.format(dsn.startFolder().orElseThrow(), path)
                                    .map(format -> ", '" + format + "'")
                                    .orElse(""));
            out.replace(
                    tokens.start(mention.first()),
                    tokens.end(mention.last()),
                    mention.form().formatted(arguments));
        }
        return out.toString();
    }

    /** The calls, by the index of their names, that {@link #rewrite} and the DSN have cleared. */
    public BitSet admitted(Tokens tokens, BitSet tables) {
        BitSet admitted = new BitSet();
        for (int i = 0; i < tokens.size(); i++) {
            if (dsn.isConfined() && tokens.isName(i) && mayLeaveFolder(tokens.value(i))) {
                throw new UserException("The name " + SqlQuoting.literal(SqlQuoting.excerpt(tokens.value(i)))
                        + " is refused: it could be read as a path. Name a file after FROM or IN.");
            }
            if (tokens.isCall(i)) {
                String name = tokens.value(i).toLowerCase(Locale.ROOT);
                if (dsn.isConfined() && TAKES_TABLE.matcher(name).matches()) {
                    throw new UserException(
                            tokens.value(i)
                                    + "() is refused on a profile with files: its table's name could be a path. Query the table.");
                }
                admitted.set(i, tables.get(i) && admits(tokens, i, name));
            }
        }
        return admitted;
    }

    private boolean admits(Tokens tokens, int call, String name) {
        String function = tokens.value(call);
        boolean takesUrl = TAKES_URL.matcher(name).matches();
        boolean lake = LAKES.matcher(name).matches();
        if (name.equals("file")) {
            require(dsn.files().isPresent(), function, "It needs files=FOLDER in the profile's DSN.");
            require(
                    !dsn.isConfined()
                            || (FileMention.isWritten(tokens, call + 2)
                                    && clearedPaths.contains(tokens.value(call + 2))),
                    function,
                    "Give the path as one plain string or String parameter.");
        } else if (takesUrl || lake || SERVERS.matcher(name).matches()) {
            require(
                    dsn.network() || (lake && name.endsWith("local")),
                    function,
                    "It needs network=true in the profile's DSN.");
            require(!lake || readsAnyFile(), function, "Its metadata could name any file, so it needs files=/.");
            require(
                    !takesUrl || readsAnyFile() || isRemoteUrl(tokens, call + 2),
                    function,
                    "Give a remote URL as one plain string or String parameter.");
        } else {
            return false;
        }
        if (!readsAnyFile()) {
            SourceArguments.check(tokens, call);
        }
        return true;
    }

    /** An alias can carry any name to where a table is read. The engine's own folder is empty, so km/h is harmless. */
    private static boolean mayLeaveFolder(String name) {
        return name.startsWith("/")
                || name.contains("://")
                || (name.contains("/") && (name.contains("..") || name.contains("{")));
    }

    private boolean readsAnyFile() {
        return dsn.files().isPresent() && !dsn.isConfined();
    }

    private static boolean isRemoteUrl(Tokens tokens, int argument) {
        return FileMention.isWritten(tokens, argument)
                && REMOTE_URL.matcher(tokens.value(argument)).matches();
    }

    private static void require(boolean met, String function, String mend) {
        if (!met) {
            throw new UserException(function + "() is refused here. " + mend);
        }
    }
}
