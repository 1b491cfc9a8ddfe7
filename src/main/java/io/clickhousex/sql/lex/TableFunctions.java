package io.clickhousex.sql.lex;

import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** ClickHouse's table functions, by where they read. Names are in lower case. */
public final class TableFunctions {
    private static final Set<String> INSIDE = KeywordSet.of("""
            cluster clusterallreplicas dictionary format fuzzjson fuzzquery generate_series generaterandom
            generateseries loop merge mergetreeanalyzeindexes mergetreeanalyzeindexesuuid mergetreeindex
            mergetreeprojection mergetreetextindex null numbers numbers_mt primes prometheusquery
            prometheusqueryrange sqlstandardvalues timeseriesdata timeseriesmetrics timeseriessamples
            timeseriesselector timeseriestags values view viewexplain viewifpermitted zeros zeros_mt
            """);

    private static final Pattern OUTSIDE = Pattern.compile(
            "(arrowflight|azureblobstorage|cosn|eval|executable|file|filesystem|gcs|hdfs|hive|input|jdbc|mongodb|mysql|odbc|oss"
                    + "|postgresql|redis|remote|remotesecure|s3|sqlite|url|ytsaurus|(deltalake|hudi|iceberg|paimon)(azure|hdfs|local|s3)?)(cluster)?");

    private TableFunctions() {}

    /** The allow-list. A name that is missing here is refused wherever a table stands. */
    public static boolean staysInside(String name) {
        return INSIDE.contains(name.toLowerCase(Locale.ROOT));
    }

    /** Known to leave the database, or to run SQL that the guard has not seen. No ordinary function has such a name. */
    public static boolean reachesOutside(String name) {
        return OUTSIDE.matcher(name.toLowerCase(Locale.ROOT)).matches();
    }
}
