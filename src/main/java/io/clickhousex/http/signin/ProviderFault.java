package io.clickhousex.http.signin;

import io.clickhousex.core.UserException;

/** The provider is down, or does not accept this server's settings. That says nothing about the person. */
final class ProviderFault extends UserException {
    ProviderFault(String message) {
        super(message);
    }
}
