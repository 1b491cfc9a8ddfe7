/** Protocol revisions 2024-11-05 to 2025-11-25, which have sessions. */
@NullMarked
package io.clickhousex.mcp.classic;

import org.jspecify.annotations.NullMarked;
