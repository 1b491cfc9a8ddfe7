/** Learns what a login may set and which limits it has, and plans the settings of each request. */
@NullMarked
package io.clickhousex.clickhouse.login;

import org.jspecify.annotations.NullMarked;
