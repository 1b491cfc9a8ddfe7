/** Reads a context folder's Markdown, saved queries and dbt manifest, and notices edits. */
@NullMarked
package io.clickhousex.context.folder;

import org.jspecify.annotations.NullMarked;
