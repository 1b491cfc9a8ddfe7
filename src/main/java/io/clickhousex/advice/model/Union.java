package io.clickhousex.advice.model;

import java.util.List;

/**
 * Selects that are combined.
 *
 * @param operator as SQL, such as UNION ALL or EXCEPT DISTINCT
 */
public record Union(int id, String operator, List<Relation> inputs) implements Relation {
    @Override
    public List<String> columnNames() {
        return inputs.get(0).columnNames();
    }
}
