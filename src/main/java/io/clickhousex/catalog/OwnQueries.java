package io.clickhousex.catalog;

import io.clickhousex.core.ProductInfo;

/** Tells the queries that this product makes for itself from those that its callers ask for, in the query log. */
public final class OwnQueries {
    /** A condition: any query that came through this product. */
    public static final String SENT_BY_US = "position(http_user_agent, '" + ProductInfo.NAME + "/') > 0";

    /** A condition: a plan, a probe, or a select of {@link CatalogRow}'s. */
    public static final String MADE_BY_US = "(" + SENT_BY_US
            + " AND multiSearchAny(left(query, 80), ['EXPLAIN ', 'DESCRIBE (', 'CREATE HYPOTHETICAL ', '"
            + ProductInfo.NAME + " probe', 'groupArray(formatRowNoNewline(']))";

    private OwnQueries() {}
}
