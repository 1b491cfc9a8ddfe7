package io.clickhousex.config.dsn;

/** What a client certificate stands for. */
public enum TlsMode {
    /** The certificate is the login, and no password is sent. */
    MUTUAL,
    /** A proxy checks the certificate, and the password logs in. */
    PROXY,
    /** ClickHouse checks the certificate, and the password logs in. */
    STRICT
}
