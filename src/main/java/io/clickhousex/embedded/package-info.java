/** The child process that runs libchdb and yields a ClickHouse HTTP endpoint on loopback. */
@NullMarked
package io.clickhousex.embedded;

import org.jspecify.annotations.NullMarked;
