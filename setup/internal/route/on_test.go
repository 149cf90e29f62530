package route_test

import (
	"net/url"
	"testing"

	"github.com/itda-go/itda/setup/internal/route"
)

func TestARouteStaysOnItsOrigin(t *testing.T) {
	for _, address := range []string{"https://example.com//other.example/list?a=1", "https://example.com/a%2Fb/c.php", "https://example.com/Home?edit&rev="} {
		u, _ := url.Parse(address)
		if got := route.Parse(u, "").On(u).String(); got != address {
			t.Errorf("%s became %s", address, got)
		}
	}
}
