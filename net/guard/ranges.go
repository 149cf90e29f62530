package guard

import (
	"net/netip"
	"sync"
)

// A Class says who may reach an address.
type Class int

// The classes.
const (
	Public    Class = iota
	Private         // only with the person's permission
	Forbidden       // never
)

type addressRange struct {
	prefix netip.Prefix
	class  Class
	name   string
}

// ranges lists the narrower of two overlapping ranges first.
var ranges = sync.OnceValue(func() []addressRange {
	r := func(prefix string, class Class, name string) addressRange {
		return addressRange{netip.MustParsePrefix(prefix), class, name}
	}
	return []addressRange{
		r("169.254.0.0/16", Forbidden, "link-local"), // RFC 3927; holds most clouds' metadata service
		r("fe80::/10", Forbidden, "link-local"),      // RFC 4291
		r("100.100.100.200/32", Forbidden, "cloud metadata"),
		r("168.63.129.16/32", Forbidden, "cloud metadata"),
		r("fd00:ec2::/32", Forbidden, "cloud metadata"),
		r("0.0.0.0/8", Forbidden, "unspecified"), // RFC 1122
		r("192.0.0.0/24", Forbidden, "reserved"), // RFC 6890
		r("224.0.0.0/3", Forbidden, "multicast or reserved"),
		r("ff00::/8", Forbidden, "multicast"),
		r("127.0.0.0/8", Private, "loopback"),
		r("::1/128", Private, "loopback"),
		r("::/96", Forbidden, "unspecified"), // also the IPv4-compatible form, RFC 4291
		r("2001::/32", Forbidden, "Teredo"),  // RFC 4380
		r("10.0.0.0/8", Private, "private"),  // RFC 1918
		r("172.16.0.0/12", Private, "private"),
		r("192.168.0.0/16", Private, "private"),
		r("100.64.0.0/10", Private, "private"),  // RFC 6598; also VPNs
		r("198.18.0.0/15", Private, "private"),  // RFC 2544; also VPNs
		r("fc00::/7", Private, "private"),       // RFC 4193
		r("fec0::/10", Private, "private"),      // RFC 3879
		r("64:ff9b:1::/48", Private, "private"), // RFC 8215
	}
})

// Classify returns ip's class and the name of its range. An IPv4 address
// inside an IPv6 one counts as itself.
func Classify(ip netip.Addr) (Class, string) {
	ip = ip.WithZone("").Unmap()
	if b := ip.As16(); ip.Is6() {
		switch {
		case netip.MustParsePrefix("64:ff9b::/96").Contains(ip): // NAT64, RFC 6052
			ip = netip.AddrFrom4([4]byte(b[12:]))
		case netip.MustParsePrefix("2002::/16").Contains(ip): // 6to4, RFC 3056
			ip = netip.AddrFrom4([4]byte(b[2:6]))
		}
	}
	for _, r := range ranges() {
		if r.prefix.Contains(ip) {
			return r.class, r.name
		}
	}
	return Public, "public"
}
