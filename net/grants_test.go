package net_test

import (
	"testing"

	"github.com/itda-go/itda/net"
)

// A person revokes a grant by the host that `itda allow` lists.
func FuzzParseGrant(f *testing.F) {
	for _, seed := range []string{"Wiki.corp", "wiki.corp:80", "https://wiki.corp/a", "[::1]:8080"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, host string) {
		grant, err := net.ParseGrant("a", host)
		if err != nil {
			return
		}
		if again, err := net.ParseGrant("a", grant.Host); err != nil || again != grant {
			t.Errorf("%q is listed as %q, which reads as %q (%v)", host, grant.Host, again.Host, err)
		}
	})
}
