package gate_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/itda-go/itda/net/gate"
	"github.com/itda-go/itda/types"
)

func FuzzAskedWait(f *testing.F) {
	f.Add("1e9", "0")
	f.Add("Sun, 01 Nov 2026 12:00:30 GMT", "")
	f.Add("NaN", "9223372036854775807")
	g, clock := open(f)
	f.Fuzz(func(t *testing.T, retryAfter, reset string) {
		clock.now = noon
		header := http.Header{"Retry-After": {retryAfter}, "X-Ratelimit-Remaining": {"0"}, "X-Ratelimit-Reset": {reset}}
		e := types.AsError(g.Observe(t.Context(), gate.Ticket{URL: to("example.com")}, gate.Answer{Status: http.StatusTooManyRequests, Header: header}))
		if e == nil || e.Code != types.SiteRateLimited || e.RetryAfter < 1 || e.RetryAfter > 24*60*60 {
			t.Fatalf("got %+v", e)
		}
		if clock.now = noon.Add(24 * time.Hour); g.Cooling(t.Context(), to("example.com")) != nil {
			t.Error("the cooldown outlasts a day")
		}
	})
}
