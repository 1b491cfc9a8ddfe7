package io.clickhousex.compat;

import io.clickhousex.config.input.Environment;
import io.clickhousex.core.UserException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Reads variables as the official server does, and gathers what is wrong with them. No message quotes a value. */
final class OfficialVariables {
    private final Environment environment;
    private final List<String> faults = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();

    OfficialVariables(Environment environment) {
        this.environment = environment;
    }

    Optional<String> text(String name) {
        return environment.get(name);
    }

    /** Untrimmed, and it may be empty. */
    String required(String name) {
        String value = environment.variables().get(name);
        if (value == null) {
            fault(name + " is not set.");
        }
        return value == null ? "" : value;
    }

    /** There, 1 and yes mean false. Reading them as true would switch on writes that were off. */
    boolean flag(String name, boolean absent) {
        String value = text(name).orElse(String.valueOf(absent));
        if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
            warn(name + " is neither true nor false; using false, as the official server does.");
        }
        return value.equalsIgnoreCase("true");
    }

    int number(String name, int absent, int most) {
        String value = text(name).orElse(String.valueOf(absent));
        int number = value.matches("\\+?[0-9]{1,9}") ? Integer.parseInt(value) : 0;
        if (number < 1 || number > most) {
            fault(name + " must be a whole number from 1 to " + most + ".");
            return absent;
        }
        return number;
    }

    void fault(String message) {
        faults.add(message);
    }

    void warn(String message) {
        warnings.add(message);
    }

    /** Throws a {@link UserException} that lists every fault. */
    void check() {
        if (!faults.isEmpty()) {
            throw new UserException(String.join("\n", faults));
        }
    }

    List<String> warnings() {
        return warnings;
    }
}
