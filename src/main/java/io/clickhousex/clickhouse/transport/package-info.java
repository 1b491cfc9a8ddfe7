/** Sends one request to ClickHouse, and turns its failures into errors. Only this package knows the driver. */
@NullMarked
package io.clickhousex.clickhouse.transport;

import org.jspecify.annotations.NullMarked;
