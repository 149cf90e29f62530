package gate_test

import (
	"net/http"
	"net/url"
	"strconv"
	"testing"
	"time"

	"github.com/itda-go/itda/net/gate"
	"github.com/itda-go/itda/types"
)

func ticketFor(path, revision string) gate.Ticket {
	return gate.Ticket{URL: &url.URL{Scheme: "https", Host: "api.example.com", Path: path}, Revision: revision}
}

func quotaAnswer(resource, remaining, body string) gate.Answer {
	return gate.Answer{Status: http.StatusForbidden, Body: []byte(body), Header: http.Header{
		"X-Ratelimit-Resource":  {resource},
		"X-Ratelimit-Remaining": {remaining},
		"X-Ratelimit-Reset":     {strconv.FormatInt(noon.Add(time.Hour).Unix(), 10)},
	}}
}

func TestALimitHoldsOneAccountAndQuota(t *testing.T) {
	const secondary = `{"message":"You have exceeded a secondary rate limit. Please wait a few minutes."}`
	for name, tt := range map[string]struct {
		asked      gate.Ticket
		answer     gate.Answer
		seconds    int
		held, free []gate.Ticket
	}{
		"anonymous requests": {
			ticketFor("/repos/a/b", ""), quotaAnswer("core", "0", ""), 3600,
			[]gate.Ticket{ticketFor("/users/a", ""), ticketFor("/repos/a/search", "")},
			[]gate.Ticket{ticketFor("/repos/a/b", "mina"), ticketFor("/search/issues", ""), ticketFor("/rate_limit", "")},
		},
		"searches": {
			ticketFor("/api/v3/search/issues", "mina"), quotaAnswer("search", "0", ""), 3600,
			[]gate.Ticket{ticketFor("/api/v3/search/repositories", "mina")},
			[]gate.Ticket{ticketFor("/api/v3/user", "mina"), ticketFor("/api/v3/search/issues", "jose")},
		},
		"too much at once": {
			ticketFor("/repos/a/b", "mina"), quotaAnswer("core", "4000", secondary), 60,
			[]gate.Ticket{ticketFor("/user", "mina"), ticketFor("/search/issues", "mina")},
			[]gate.Ticket{ticketFor("/user", "jose")},
		},
		"no permission": {
			ticketFor("/repos/a/b", "mina"), quotaAnswer("core", "4000", `{"message":"Must have admin rights"}`), 0,
			nil, []gate.Ticket{ticketFor("/repos/a/b", "mina")},
		},
	} {
		t.Run(name, func(t *testing.T) {
			g, clock := open(t)
			seconds := 0
			if e := types.AsError(g.Observe(t.Context(), tt.asked, tt.answer)); e != nil {
				seconds = e.RetryAfter
			}
			if seconds != tt.seconds {
				t.Errorf("it asks for %d seconds", seconds)
			}
			for _, ticket := range tt.held {
				pass(t, g, ticket, types.SiteRateLimited)
			}
			for _, ticket := range tt.free {
				pass(t, g, ticket, types.OK)
			}
			clock.now = noon.Add(time.Hour)
			pass(t, g, tt.asked, types.OK)
		})
	}
}
