package io.clickhousex.http.auth;

import com.google.common.net.InetAddresses;
import java.math.BigInteger;
import java.net.InetAddress;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A range of addresses. IPv4 is held in its IPv4-mapped form, so both spellings match alike. */
public record CidrRange(BigInteger prefix, int hostBits) {
    private static final Pattern CIDR = Pattern.compile("([0-9a-fA-F:.]+)(?:/([0-9]{1,3}))?");
    private static final BigInteger MAPPED = BigInteger.valueOf(0xffff).shiftLeft(32);

    /** Nothing for a host name, a range with host bits set, or one that holds every address of a family. */
    public static Optional<CidrRange> parse(String text) {
        Matcher cidr = CIDR.matcher(text);
        if (!cidr.matches() || !InetAddresses.isInetAddress(cidr.group(1))) {
            return Optional.empty();
        }
        int width = text.contains(":") ? 128 : 32;
        int hostBits = cidr.group(2) == null ? 0 : width - Integer.parseInt(cidr.group(2));
        BigInteger first = number(InetAddresses.forString(cidr.group(1)));
        CidrRange network = new CidrRange(first.shiftRight(hostBits), hostBits);
        boolean isAll = hostBits == width || (hostBits >= 32 && network.contains(MAPPED));
        return hostBits < 0 || isAll || !network.prefix.shiftLeft(hostBits).equals(first)
                ? Optional.empty()
                : Optional.of(network);
    }

    public boolean contains(InetAddress address) {
        return contains(number(address));
    }

    private boolean contains(BigInteger address) {
        return address.shiftRight(hostBits).equals(prefix);
    }

    private static BigInteger number(InetAddress address) {
        byte[] bytes = address.getAddress();
        return new BigInteger(1, bytes).or(bytes.length == 4 ? MAPPED : BigInteger.ZERO);
    }
}
