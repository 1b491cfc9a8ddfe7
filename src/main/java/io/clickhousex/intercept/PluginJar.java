package io.clickhousex.intercept;

import io.clickhousex.core.UserException;
import io.clickhousex.plugin.Interceptor;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.function.Function;
import java.util.jar.JarFile;

/** One plugin's classes. It sees the JDK and our interface alone, so its libraries never clash with ours. */
final class PluginJar extends URLClassLoader {
    private static final String API = Interceptor.class.getPackageName() + ".";

    private PluginJar(URL jar) {
        super(new URL[] {jar}, ClassLoader.getPlatformClassLoader());
    }

    static List<Interceptor> load(Path jar) {
        return each(jar, ServiceLoader.Provider::get);
    }

    /** Runs none of its code, which may need variables that only the host will have. */
    static void check(Path jar) {
        var unused = each(jar, ServiceLoader.Provider::type);
    }

    private static <T> List<T> each(Path jar, Function<ServiceLoader.Provider<Interceptor>, T> use) {
        String plugin = "The plugin " + jar;
        if (!Files.isRegularFile(jar)) {
            throw new UserException(plugin + " is not a file. Give --plugin the path of a JAR.");
        }
        Thread thread = Thread.currentThread();
        ClassLoader ours = thread.getContextClassLoader();
        try {
            // A class loader would pass over a damaged JAR in silence.
            new JarFile(jar.toFile()).close();
            thread.setContextClassLoader(new PluginJar(jar.toUri().toURL()));
            List<T> found =
                    ServiceLoader.load(Interceptor.class).stream().map(use).toList();
            if (found.isEmpty()) {
                throw new UserException(plugin + " lists no interceptor. Name its class in META-INF/services/"
                        + Interceptor.class.getName() + ".");
            }
            return found;
        } catch (IOException e) {
            throw new UserException(
                    plugin + " cannot be read as a JAR: " + e.getMessage() + ". Build it with the jar tool.");
        } catch (ServiceConfigurationError | LinkageError e) {
            throw new UserException(plugin + " did not start: " + Objects.requireNonNullElse(e.getCause(), e));
        } finally {
            thread.setContextClassLoader(ours);
        }
    }

    /** Ours even where the plugin bundles a copy, whose types would not be the same. */
    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        return name.startsWith(API)
                ? Interceptor.class.getClassLoader().loadClass(name)
                : super.loadClass(name, resolve);
    }
}
