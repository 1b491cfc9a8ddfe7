package io.clickhousex.tools;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.clickhouse.Gateways;
import io.clickhousex.config.Config;
import io.clickhousex.config.setting.Toolset;
import io.clickhousex.results.snapshot.SnapshotStore;
import io.clickhousex.tools.analysis.SummarizeQuery;
import io.clickhousex.tools.chart.ChartQuery;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ToolSetLoadingTest {
    @Test
    void aSetThatIsOffLoadsNoClass() throws Exception {
        try (FreshClasses classes = new FreshClasses()) {
            ((Runnable) classes.loadClass(WithStatusAlone.class.getName())
                            .getConstructor()
                            .newInstance())
                    .run();
            assertThat(Stream.of(
                                    CoreTools.class,
                                    DescribeSchema.class,
                                    ServerStatus.class,
                                    RunCommand.class,
                                    ExportQuery.class,
                                    TakingInputs.class,
                                    SummarizeQuery.class,
                                    ChartQuery.class)
                            .filter(classes::hasLoaded))
                    .containsExactly(CoreTools.class, ServerStatus.class);
        }
    }

    public static final class WithStatusAlone implements Runnable {
        @Override
        public void run() {
            Path unused = Path.of("unused");
            try (Gateways gateways = new Gateways(Config.of(List.of()))) {
                StandardTools.toolbox(gateways, new SnapshotStore(unused), unused, Set.of(Toolset.STATUS));
            }
        }
    }

    private static final class FreshClasses extends URLClassLoader {
        FreshClasses() throws IOException {
            super(new URL[0], ClassLoader.getPlatformClassLoader());
            for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
                addURL(Path.of(entry).toUri().toURL());
            }
        }

        boolean hasLoaded(Class<?> type) {
            return findLoadedClass(type.getName()) != null;
        }
    }
}
