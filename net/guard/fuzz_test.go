package guard_test

import (
	"net/netip"
	"testing"

	"github.com/itda-go/itda/net/guard"
)

func FuzzClassify(f *testing.F) {
	f.Add(byte(10), byte(0), byte(0), byte(1))
	f.Fuzz(func(t *testing.T, a, b, c, d byte) {
		ip := netip.AddrFrom4([4]byte{a, b, c, d})
		class, _ := guard.Classify(ip)
		if class == guard.Public && (!ip.IsGlobalUnicast() || ip.IsPrivate()) {
			t.Errorf("%v is public", ip)
		}
		for _, within := range [][16]byte{ip.As16(), {0, 0x64, 0xff, 0x9b, 12: a, b, c, d}, {0x20, 0x02, a, b, c, d}} {
			if got, _ := guard.Classify(netip.AddrFrom16(within).WithZone("a")); got != class {
				t.Errorf("%v has another class than %v", netip.AddrFrom16(within), ip)
			}
		}
	})
}
