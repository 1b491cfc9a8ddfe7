package io.clickhousex.cluster;

import java.util.regex.Pattern;

/**
 * One row of {@code system.clusters}.
 *
 * @param isLocal whether it is the node that gave the row
 * @param errors how often that node has lately failed to reach it
 */
public record ClusterNode(String cluster, long shard, String host, long port, boolean isLocal, long errors) {
    public String address() {
        return host + ":" + port;
    }

    /** Whether an error of ClickHouse's speaks of this node. A host that cannot be resolved comes without its port. */
    boolean isNamedIn(String error) {
        return Pattern.compile("(?<![\\w.-])" + Pattern.quote(address()) + "\\b|host: " + Pattern.quote(host)
                        + "(?![\\w-]|\\.\\w)")
                .matcher(error)
                .find();
    }

    @Override
    public String toString() {
        return address() + " (shard " + shard + ")";
    }
}
