/** Works out from its text how a person would read a delimited file. Nothing here talks to the engine. */
@NullMarked
package io.clickhousex.catalog.files.layout;

import org.jspecify.annotations.NullMarked;
