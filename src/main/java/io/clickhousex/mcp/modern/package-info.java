/** Protocol revision 2026-07-28, which is stateless. */
@NullMarked
package io.clickhousex.mcp.modern;

import org.jspecify.annotations.NullMarked;
