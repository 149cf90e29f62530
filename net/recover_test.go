package net_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/net/guard"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/clock/clocktest"
	"github.com/itda-go/itda/types/store"
)

// A scriptedSite answers each way with a word: data, other, challenge, 401, crash
// or huge. It is also the browser. Package browser/worker tests a real one.
type scriptedSite struct {
	answers map[net.Way]string
	tried   []string
}

func (s *scriptedSite) answer(way net.Way) (status int, body string) {
	s.tried = append(s.tried, string(way))
	switch word := s.answers[way]; word {
	case "challenge":
		return http.StatusServiceUnavailable, "<html><title>Just a moment...</title>"
	case "401":
		return http.StatusUnauthorized, ""
	default:
		return http.StatusOK, word
	}
}

func (s *scriptedSite) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	status, body := s.answer(net.ByHTTP)
	w.WriteHeader(status)
	_, _ = fmt.Fprint(w, body)
}

func (s *scriptedSite) Read(_ context.Context, way net.Way, req *net.Request, _ net.PageRules) (*net.Response, error) {
	status, body := s.answer(way)
	if code, fails := map[string]types.Code{"crash": types.RequestFailed, "huge": types.TooLarge}[body]; fails {
		return nil, types.Errorf(code, "%s", body)
	}
	return &net.Response{Status: status, Body: []byte(body), URL: req.URL}, nil
}

func (*scriptedSite) UserAgent(context.Context) string                { return "Browser/1" }
func (*scriptedSite) Clearance(context.Context, *net.Request) net.Jar { return nil }
func (*scriptedSite) Close(context.Context, string, string) error     { return nil }

func TestWaysOfReading(t *testing.T) {
	type call struct {
		after   time.Duration
		resume  bool
		answers string // by HTTP, by fetch and rendered
		want    string // the ways tried, and the code
	}
	const drawn, walled = "other other data", "challenge challenge challenge"
	for name, c := range map[string]struct {
		method     string
		directOnly bool
		calls      []call
	}{
		"data needs no browser": {calls: []call{{answers: "data - -", want: "http: ok"}}},
		"a 401 does not move":   {calls: []call{{answers: "401 data data", want: "http: auth_required"}}},
		"a POST is never drawn": {method: "POST", calls: []call{{answers: drawn, want: "http fetch: response_mismatch"}}},
		"a way is remembered for an hour": {calls: []call{
			{answers: drawn, want: "http fetch render: ok"},
			{after: 59 * time.Minute, answers: drawn, want: "render: ok"},
			{after: 61 * time.Minute, answers: drawn, want: "http fetch render: ok"},
		}},
		"failed ways are skipped for minutes": {calls: []call{
			{answers: walled, want: "http fetch render: blocked_by_site"},
			{after: 2 * time.Minute, answers: walled, want: ": blocked_by_site"},
			{after: 2 * time.Minute, answers: walled, want: "fetch render: blocked_by_site"},
			{after: 2 * time.Minute, answers: walled, want: "http: blocked_by_site"},
			{resume: true, answers: "challenge data -", want: "http fetch: ok"},
		}},
		"one input's mismatch closes no way that works": {calls: []call{
			{answers: drawn, want: "http fetch render: ok"},
			{answers: "other other other", want: "render http: response_mismatch"},
			{answers: drawn, want: "render: ok"},
		}},
		"a crash of the way that works is not the site's fault": {calls: []call{
			{answers: drawn, want: "http fetch render: ok"},
			{answers: "other other crash", want: "render: request_failed"},
			{answers: drawn, want: "render: ok"},
		}},
		"a broken browser leaves the site's code":      {calls: []call{{answers: "challenge crash crash", want: "http fetch render: blocked_by_site"}}},
		"a page behind a challenge may still mismatch": {calls: []call{{answers: "challenge challenge other", want: "http fetch render: response_mismatch"}}},
		"too large is final":                           {calls: []call{{answers: "challenge huge data", want: "http fetch: too_large"}}},
		"direct only, a block pauses": {directOnly: true, calls: []call{
			{answers: "challenge data data", want: "http: blocked_by_site"},
			{after: 24 * time.Hour, answers: "data - -", want: ": blocked_by_site"},
			{resume: true, answers: "data - -", want: "http: ok"},
		}},
	} {
		t.Run(name, func(t *testing.T) {
			site, clock := new(scriptedSite), new(clocktest.Clock)
			server := httptest.NewServer(site)
			defer server.Close()
			db, err := store.Open(t.TempDir())
			if err != nil {
				t.Fatal(err)
			}
			client, err := net.Open(db, net.Config{Browser: site, Clock: clock, DirectOnly: c.directOnly, Guard: guard.Guard{AllowPrivate: true}})
			if err != nil {
				t.Fatal(err)
			}
			for i, call := range c.calls {
				words := strings.Fields(call.answers)
				*site = scriptedSite{answers: map[net.Way]string{net.ByHTTP: words[0], net.ByFetch: words[1], net.ByRender: words[2]}}
				clock.Advance(call.after)
				if call.resume && client.Forget(t.Context(), "shop", "") != nil {
					t.Fatal("cannot resume")
				}
				u, _ := url.Parse(fmt.Sprint(server.URL, "/list?page=", i))
				_, err := client.Read(t.Context(), &net.Request{Method: c.method, URL: u, Name: "shop", Action: "list"}, func(resp *net.Response) error {
					if string(resp.Body) != "data" {
						return types.Errorf(types.ResponseMismatch, "no data")
					}
					return nil
				})
				if got := strings.Join(site.tried, " ") + ": " + string(types.CodeOf(err)); got != call.want {
					t.Errorf("call %d: got %q, want %q", i+1, got, call.want)
				}
			}
		})
	}
}
