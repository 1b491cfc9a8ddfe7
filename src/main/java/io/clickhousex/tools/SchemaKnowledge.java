package io.clickhousex.tools;

import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.sql.lex.TableName;
import java.util.List;

/** What a team has written down, as {@code describe_schema} shows it. It is attached to a profile's gateway. */
public interface SchemaKnowledge {
    List<String> about(TableName table, GatewayCall call);

    List<String> matching(String words, GatewayCall call);
}
