package io.clickhousex.doctor;

import static io.clickhousex.doctor.Protection.Enforcer.ENGINE;
import static io.clickhousex.doctor.Protection.Enforcer.GUARD;
import static io.clickhousex.doctor.Protection.Enforcer.NONE;

import io.clickhousex.config.dsn.EmbeddedDsn;
import java.util.Optional;

/** Where an embedded profile's protections differ from a server's. Its login for reads says nothing of its writes. */
record EmbeddedProtections(EmbeddedDsn dsn, boolean writes) {
    Protection adjust(Protection usual) {
        String name = usual.name();
        return switch (name) {
            case "writes" ->
                unlessWritable(name, "write")
                        .orElse(new Protection(name, ENGINE, "the only login is granted only reading"));
            case "outside sources" ->
                unlessWritable(name, "use url, s3 and the like").orElseGet(() -> sources(name));
            case "server files" ->
                unlessWritable(name, "read and write whatever this user can").orElseGet(() -> files(name));
            case "settings" ->
                new Protection(
                        name, GUARD, "reads refuse SETTINGS, except for format options and what query_settings allows");
            case "memory" ->
                new Protection(
                        name,
                        ENGINE,
                        dsn.maxMemory()
                                .map(bytes -> "max_memory is " + (bytes >> 20) + " MiB")
                                .orElse("a quarter of the machine's"));
            default -> usual;
        };
    }

    private Optional<Protection> unlessWritable(String name, String deed) {
        return writes ? Optional.of(new Protection(name, NONE, "run_command may " + deed)) : Optional.empty();
    }

    private Protection sources(String name) {
        return dsn.network()
                ? new Protection(name, NONE, "network=true: reads may reach any host that this machine can")
                : new Protection(name, ENGINE, "the login has no grant for url, s3, remote and the like");
    }

    private Protection files(String name) {
        if (dsn.files().isEmpty()) {
            return new Protection(name, GUARD, "reads refuse every path");
        }
        return dsn.isConfined()
                ? new Protection(
                        name,
                        GUARD,
                        "reads are held to " + EmbeddedDsn.text(dsn.files().get()))
                : new Protection(name, NONE, "files=/: reads may open whatever this user can");
    }
}
