package io.clickhousex.config.input;

import io.clickhousex.core.ProductInfo;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** A folder that holds the JAR together with its own Java and a launcher, as {@code -Pdist} makes it. */
public record PackedInstallation(Path folder) {
    /** Empty under any other Java. */
    public static Optional<PackedInstallation> ofThisProcess() {
        return Optional.ofNullable(Path.of(System.getProperty("java.home")).getParent())
                .map(PackedInstallation::new)
                .filter(packed -> Files.exists(packed.jar()) && Files.exists(packed.launcher()));
    }

    public Path launcher() {
        return folder.resolve("bin").resolve(ProductInfo.NAME + (File.separatorChar == '/' ? "" : ".cmd"));
    }

    public Path jar() {
        return lib(ProductInfo.NAME + ".jar");
    }

    public Path jvmOptions() {
        return lib("jvm.options");
    }

    public Path httpOptions() {
        return lib("http.options");
    }

    public Path startupCache() {
        return lib("startup.aot");
    }

    /** Only the full form has one. */
    public Optional<Path> engine() {
        return Optional.of(lib("libchdb.so")).filter(Files::exists);
    }

    private Path lib(String name) {
        return folder.resolve("lib").resolve(name);
    }
}
