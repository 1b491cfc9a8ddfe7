package io.clickhousex.sql.lex;

/** What a token is. White space and comments are no tokens. */
public enum TokenKind {
    WORD,
    QUOTED_NAME,
    STRING,
    NUMBER,
    /** One character of punctuation. No rule needs an operator of two characters in one piece. */
    SYMBOL,
    /** <code>{name:Type}</code> */
    TYPED_PLACEHOLDER,
    /** {@code %(name)s} */
    LITERAL_PLACEHOLDER,
    END
}
