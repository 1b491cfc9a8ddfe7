package io.clickhousex.mcp.stdio;

/** Where a message's outcome goes. Each message ends in exactly one of these calls. */
interface Destination {
    void reply(byte[] message);

    void noReply();
}
