/** The authorization server that hosts see, which sends people on to a provider. Enter by {@code SignInServer}. */
@NullMarked
package io.clickhousex.http.signin;

import org.jspecify.annotations.NullMarked;
