package io.clickhousex.doctor;

import java.util.Locale;

/** One thing that an agent is kept from, and what keeps it. */
record Protection(String name, Enforcer by, String detail) {
    enum Enforcer {
        /** ClickHouse, whatever client holds the login. */
        ENGINE,
        /** This server alone, by its lexer, its limits or the settings that it sends. */
        GUARD,
        NONE;

        String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }
}
