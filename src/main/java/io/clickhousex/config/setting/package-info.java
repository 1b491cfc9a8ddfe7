/** Declares each setting once: its name, type, default, ceiling and help. */
@NullMarked
package io.clickhousex.config.setting;

import org.jspecify.annotations.NullMarked;
