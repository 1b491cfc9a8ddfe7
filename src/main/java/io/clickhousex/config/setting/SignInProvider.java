package io.clickhousex.config.setting;

/** Where people are sent to sign in. */
public enum SignInProvider {
    /** This server signs nobody in. */
    NONE,
    ENTRA,
    GOOGLE,
    GITHUB,
    OIDC
}
