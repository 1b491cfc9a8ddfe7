package io.clickhousex.cluster;

import io.clickhousex.catalog.CompactText;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;

/** A cluster with its nodes, in the order in which {@code clusterAllReplicas} numbers them. */
public record NamedCluster(String name, List<ClusterNode> nodes) {
    /** {@code clusterAllReplicas} asks a node once, even if it serves several shards. */
    static NamedCluster of(String name, List<ClusterNode> rows) {
        Map<String, ClusterNode> byAddress = new LinkedHashMap<>();
        rows.forEach(row -> byAddress.putIfAbsent(row.address(), row));
        return new NamedCluster(name, List.copyOf(byAddress.values()));
    }

    public long shards() {
        return nodes.stream().map(ClusterNode::shard).distinct().count();
    }

    /** The node behind a {@code _shard_num} of {@code clusterAllReplicas}. A service may have grown since it was listed. */
    public String node(long number) {
        return number <= nodes.size() ? nodes.get((int) number - 1).toString() : "node " + number;
    }

    /** Where only the cluster as a whole is known not to answer. */
    String suspects() {
        List<ClusterNode> remote =
                nodes.stream().filter(node -> !node.isLocal()).toList();
        List<ClusterNode> failing =
                remote.stream().filter(node -> node.errors() > 0).toList();
        List<ClusterNode> named = failing.isEmpty() ? remote : failing;
        return (remote.size() == 1 ? "" : failing.isEmpty() ? "one of " : "probably ")
                + CompactText.prose(StringUtils.join(named, ", "), 300);
    }

    @Override
    public String toString() {
        return name + ", " + CompactText.count(nodes.size(), "node") + " in " + CompactText.count(shards(), "shard");
    }
}
