package io.clickhousex.core;

/** A ClickHouse user and password, which nobody has checked. */
public record ClaimedLogin(String user, String password) {
    public ClaimedLogin {
        // ClickHouse would take an empty name for the user called default.
        if (user.isBlank() || user.chars().anyMatch(Character::isISOControl)) {
            throw new UserException(
                    "The ClickHouse user's name is empty or holds a control character. Give the name alone.");
        }
    }

    @Override
    public String toString() {
        return "Credential[" + user + "]";
    }
}
