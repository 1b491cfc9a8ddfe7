package io.clickhousex.clickhouse.tls;

import io.clickhousex.config.input.Environment;
import java.security.cert.Certificate;
import java.util.List;

/** The authorities to trust besides Java's own. They are read when a TLS profile without {@code ca_cert} connects. */
@FunctionalInterface
public interface SystemTrust {
    List<Certificate> authorities();

    /** The operating system's store. */
    static SystemTrust of(Environment environment) {
        return () -> SystemStore.read(environment);
    }

    /** Leaves only Java's store. */
    static SystemTrust none() {
        return List::of;
    }
}
