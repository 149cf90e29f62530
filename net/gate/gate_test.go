package gate_test

import (
	"context"
	"net/http"
	"net/url"
	"strconv"
	"testing"
	"time"

	"github.com/itda-go/itda/net/gate"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/store"
)

// A stillClock moves only when it is told to.
type stillClock struct{ now time.Time }

func (c *stillClock) Now() time.Time { return c.now }

func (c *stillClock) Sleep(_ context.Context, d time.Duration) error {
	c.now = c.now.Add(max(d, 0))
	return nil
}

var noon = time.Date(2026, 11, 1, 12, 0, 0, 0, time.UTC)

func open(t testing.TB) (*gate.Gate, *stillClock) {
	db, err := store.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	clock := &stillClock{noon}
	g, err := gate.Open(db, clock)
	if err != nil {
		t.Fatal(err)
	}
	return g, clock
}

func to(host string) *url.URL { return &url.URL{Scheme: "https", Host: host} }

// pass takes a turn and releases it.
func pass(t *testing.T, g *gate.Gate, ticket gate.Ticket, want types.Code) {
	t.Helper()
	turn, err := g.Take(t.Context(), ticket)
	if types.CodeOf(err) != want {
		t.Fatalf("%+v gets %s (%v), want %s", ticket, types.CodeOf(err), err, want)
	}
	if err == nil {
		turn.Release()
	}
}

func TestThePaceIsKeptBySite(t *testing.T) {
	g, clock := open(t)
	for i, step := range []struct {
		host                  string
		after, interval, wait time.Duration
	}{
		{host: "www.example.com"},
		{host: "api.example.com:8443", wait: gate.Interval},
		{host: "example.org"},
		{host: "example.com", after: time.Second, interval: time.Millisecond, wait: gate.Interval - time.Second},
		{host: "example.com", interval: 5 * time.Second, wait: 5 * time.Second},
		{host: "example.com", wait: 5 * time.Second},
		{host: "example.com", after: -time.Hour, wait: gate.Interval},
		{host: "example.com", after: time.Minute},
	} {
		clock.now = clock.now.Add(step.after)
		start := clock.now
		pass(t, g, gate.Ticket{URL: to(step.host), Name: strconv.Itoa(i), Interval: step.interval}, types.OK)
		if waited := clock.now.Sub(start); waited != step.wait {
			t.Errorf("request %d waited %v, want %v", i, waited, step.wait)
		}
	}
}

func TestOneTurnAtATime(t *testing.T) {
	g, _ := open(t)
	ticket := gate.Ticket{URL: to("example.com")}
	turn, _ := g.Take(t.Context(), ticket)
	brief, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := g.Take(brief, ticket); types.CodeOf(err) != types.Timeout {
		t.Errorf("a second turn gets %v", err)
	}
	pass(t, g, gate.Ticket{URL: to("example.org")}, types.OK)
	turn.Release()
	pass(t, g, ticket, types.OK)
}

func TestWhatAsksForAWait(t *testing.T) {
	g, _ := open(t)
	after := func(value string) http.Header { return http.Header{"Retry-After": {value}} }
	spent := http.Header{"X-Ratelimit-Remaining": {"0"}, "X-Ratelimit-Reset": {strconv.FormatInt(noon.Unix()+70, 10)}}
	for _, c := range []struct {
		status  int
		header  http.Header
		seconds int
	}{
		{200, after("60"), 0}, {200, spent, 0}, {401, after("60"), 0}, {503, nil, 0}, {404, after("0"), 0},
		{503, after(noon.Add(-time.Hour).Format(http.TimeFormat)), 0},
		{503, after(noon.Add(time.Minute).Format(http.TimeFormat)), 60},
		{503, http.Header{"Date": {"Fri, 01 Jan 2100 09:00:00 GMT"}, "Retry-After": {"Fri, 01 Jan 2100 09:00:05 GMT"}}, 5},
		{429, after(" 1.5 "), 2}, {429, after("0"), 1}, {429, nil, 30}, {429, after("-4"), 30}, {429, after("NaN"), 30},
		{429, after("1e99"), 86400}, {403, spent, 70},
	} {
		seconds := 0
		if e := types.AsError(g.Observe(t.Context(), gate.Ticket{URL: to("example.com")}, gate.Answer{Status: c.status, Header: c.header})); e != nil {
			seconds = e.RetryAfter
		}
		if seconds != c.seconds {
			t.Errorf("%+v asks for %d seconds", c, seconds)
		}
	}
}

func TestACooldownLastsAsLongAsWasAsked(t *testing.T) {
	g, clock := open(t)
	ticket := gate.Ticket{URL: to("example.com")}
	for _, seconds := range []string{"60", "1"} {
		_ = g.Observe(t.Context(), gate.Ticket{URL: to("cdn.example.com")}, gate.Answer{Status: 429, Header: http.Header{"Retry-After": {seconds}}})
	}
	clock.now = clock.now.Add(-24 * time.Hour)
	pass(t, g, ticket, types.SiteRateLimited)
	start := clock.now
	clock.now = start.Add(55 * time.Second)
	pass(t, g, ticket, types.OK)
	if waited := clock.now.Sub(start); waited != time.Minute {
		t.Errorf("the request went after %v", waited)
	}
}

func TestPauses(t *testing.T) {
	g, _ := open(t)
	anonymous := gate.Ticket{URL: to("example.com"), Name: "s"}
	signedIn, renewed, alias := anonymous, anonymous, anonymous
	signedIn.Account, signedIn.Revision, renewed.Account, renewed.Revision, alias.Name = "work", "1", "work", "2", "alias"
	_ = g.Pause(t.Context(), signedIn, 401)
	pass(t, g, renewed, types.OK)
	pass(t, g, anonymous, types.OK)

	_ = g.Pause(t.Context(), anonymous, 403)
	pass(t, g, alias, types.BlockedBySite)
	signedIn.Unblock = true
	pass(t, g, signedIn, types.AuthRequired)
	pass(t, g, alias, types.OK)

	_ = g.Resume(t.Context(), "s", "home")
	pass(t, g, signedIn, types.AuthRequired)
	_ = g.Resume(t.Context(), "s", "work")
	pass(t, g, signedIn, types.OK)
}
