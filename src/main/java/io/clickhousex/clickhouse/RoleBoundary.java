package io.clickhousex.clickhouse;

import io.clickhousex.sql.Statement;

/** Keeps the statements of one call in mapped roles from going where those roles do not hold. */
@FunctionalInterface
public interface RoleBoundary {
    RoleBoundary NONE = (call, statement) -> {};

    /** Throws a {@link UserException} for such a statement. What it sends through this call is not checked in turn. */
    void check(GatewayCall call, Statement statement);
}
