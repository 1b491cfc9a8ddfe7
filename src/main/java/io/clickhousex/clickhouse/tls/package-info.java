/** Certificates, keys and whom to trust. A plain connection loads none of it. */
@NullMarked
package io.clickhousex.clickhouse.tls;

import org.jspecify.annotations.NullMarked;
