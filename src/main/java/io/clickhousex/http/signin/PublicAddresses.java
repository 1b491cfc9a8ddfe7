package io.clickhousex.http.signin;

import com.google.common.base.Splitter;
import io.clickhousex.http.auth.CidrRange;
import java.net.InetAddress;
import java.util.List;

/** Tells the internet's addresses from those of this machine, its networks and its cloud's own services. */
final class PublicAddresses {
    /** IPv4, and IPv6's global range. This leaves out the forms of IPv6 that wrap an IPv4 address. */
    private static final List<CidrRange> UNICAST = ranges("0.0.0.0/1 128.0.0.0/2 192.0.0.0/3 2000::/3");

    /** IANA's special-purpose ranges, and the address of Azure's host. */
    private static final List<CidrRange> SPECIAL =
            ranges("0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 168.63.129.16 169.254.0.0/16"
                    + " 172.16.0.0/12 192.0.0.0/24 192.0.2.0/24 192.88.99.0/24 192.168.0.0/16 198.18.0.0/15 198.51.100.0/24"
                    + " 203.0.113.0/24 2001::/23 2001:db8::/32 2002::/16 3fff::/20");

    private PublicAddresses() {}

    static boolean contains(InetAddress address) {
        return UNICAST.stream().anyMatch(range -> range.contains(address))
                && SPECIAL.stream().noneMatch(range -> range.contains(address));
    }

    private static List<CidrRange> ranges(String text) {
        return Splitter.on(' ')
                .splitToStream(text)
                .map(range -> CidrRange.parse(range).orElseThrow())
                .toList();
    }
}
