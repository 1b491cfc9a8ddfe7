package io.clickhousex.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.catalog.CatalogRow;
import io.clickhousex.core.Json;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The test cluster has one name, so other lists are given here. */
class ClusterChoiceTest {
    @ParameterizedTest
    @CsvSource({
        "a:1 b:2, 0, , b",
        "a:2 b:2, 0, , ",
        "a:2 a_secret:2, 0, , a",
        "a:2 b:2, 0, a, a",
        "a:2 b:2, 0, c, ",
        "all_groups.default:4 default:2, 1, , default",
        "default:1, 0, , "
    })
    void theProfileComesFirstThenCloudThenTheOnlyOneWithSeveralNodes(
            String sizes, int cloud, String configured, String chosen) {
        List<NamedCluster> clusters = Stream.of(sizes.split(" ", -1))
                .map(size -> size.split(":", -1))
                .map(size -> new NamedCluster(
                        size[0],
                        LongStream.range(0, Long.parseLong(size[1]))
                                .mapToObj(
                                        n -> new ClusterNode(size[0], 1, size[0].substring(0, 1) + n, 9000, n == 0, 0))
                                .toList()))
                .toList();
        ClusterLayout layout = new ClusterLayout(
                new CatalogRow(Json.tree("{\"cloud\": " + cloud + "}")),
                Optional.of(clusters),
                Optional.ofNullable(configured));

        assertThat(layout.chosen().map(NamedCluster::name)).isEqualTo(Optional.ofNullable(chosen));
    }
}
