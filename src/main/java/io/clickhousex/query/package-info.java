/** The one path of every read: guard, budget, run, check, and explain an error. */
@NullMarked
package io.clickhousex.query;

import org.jspecify.annotations.NullMarked;
