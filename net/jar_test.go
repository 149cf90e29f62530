package net_test

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/itda-go/itda/net"
)

func parseURL(raw string) *url.URL {
	u, _ := url.Parse(raw)
	return u
}

func TestCookiesFollowTheirAttributes(t *testing.T) {
	now := time.Now()
	jar := net.Jar{}.Update(parseURL("https://www.example.co.uk/app/page"), http.Header{"Set-Cookie": {
		`here={"a":é}`, "wide=1; Domain=Example.co.uk; Path=/", "safe=1; Path=/; Secure", "brief=1; Path=/; Max-Age=60",
		"gone=1; Path=/", "gone=; Path=/; Max-Age=0", "old=1; Expires=Thu, 01-Jan-1970 00:00:00 GMT",
		"suffix=1; Domain=co.uk; Path=/", "sibling=1; Domain=api.example.co.uk; Path=/", "nonsense",
	}}, now)
	for raw, want := range map[string]string{
		"https://www.example.co.uk/app":   `here={"a":é}; wide=1; safe=1`,
		"https://www.example.co.uk/apple": "wide=1; safe=1",
		"http://www.example.co.uk":        "wide=1",
		"https://api.example.co.uk/app":   "wide=1",
		"https://notexample.co.uk/app":    "",
	} {
		if got := jar.For(parseURL(raw), now.Add(time.Hour)).Header(); got != want {
			t.Errorf("%s gets %s, want %s", raw, got, want)
		}
	}
	if got := net.ParseJar("a=1", parseURL("http://127.0.0.1:81")).For(parseURL("http://127.0.0.1:82"), now); len(got) > 0 {
		t.Errorf("another port gets %v", got)
	}
}

func TestCookieDates(t *testing.T) {
	now := time.Date(2026, 6, 9, 10, 0, 0, 0, time.UTC)
	expiry := func(written string, header http.Header) string {
		header.Set("Set-Cookie", "a=1; expires="+written)
		switch jar := (net.Jar{}).Update(parseURL("https://example.com"), header, now); {
		case len(jar) == 0:
			return "deleted"
		case jar[0].Expires.IsZero():
			return "session"
		default:
			return jar[0].Expires.Sub(now).String()
		}
	}
	for written, want := range map[string]string{
		"Tue, 09 Jun 2026 10:18:14 GMT":       "18m14s",
		"Tuesday, 09-Jun-26 10:18:14 GMT":     "18m14s",
		"Tue Jun  9 10:18:14 2026":            "18m14s",
		"9 june 2026 10:18:14 +0000":          "18m14s",
		"Thu, 01-Jan-70 00:00:01 GMT":         "deleted",
		"Thursday, 01-January-1970 0:0:1 UTC": "deleted",
		"Fri, 31 Dec 9999 23:59:59 GMT":       "9600h0m0s",
		"Wed, 31 Jun 2026 10:18:14 GMT":       "session",
		"Tue, 09 Jun 2026 24:18:14 GMT":       "session",
		"Tue, 09 Jun 2026":                    "session",
		"0":                                   "session",
	} {
		if got := expiry(written, http.Header{}); got != want {
			t.Errorf("%s gives %s, want %s", written, got, want)
		}
	}
	if got := expiry("Tue, 09 Jun 2026 01:30:00 GMT", http.Header{"Date": {"Tue, 09 Jun 2026 01:00:00 GMT"}}); got != "30m0s" {
		t.Errorf("a server whose clock is behind gives %s", got)
	}
}

func FuzzAnswerHeaders(f *testing.F) {
	f.Add(`Negotiate, Digest realm="a, \"b\"", qop=auth, Basic realm = x`)
	f.Add("a=1; Expires=Thu, 01-Jan-70 00:00:01 GMT")
	f.Fuzz(func(t *testing.T, line string) {
		now, header := time.Now(), http.Header{"Www-Authenticate": {line}, "Set-Cookie": {line}}
		if slices.Contains((&net.Response{Header: header}).AuthChallenges(), "") {
			t.Error("a challenge is empty")
		}
		for _, c := range (net.Jar{}).Update(parseURL("https://example.com"), header, now) {
			if c.Expires.After(now.AddDate(0, 0, 401)) {
				t.Errorf("a cookie lasts until %v", c.Expires)
			}
		}
	})
}

func TestACredentialStaysInItsScope(t *testing.T) {
	scope := parseURL("https://www.example.com")
	for raw, want := range map[string]string{
		"https://www.example.com/?a=1&sid=old": "v a=1&sid=v",
		"https://api.example.com/":             " sid=v",
		"http://www.example.com/":              " ",
		"https://example.org/":                 " ",
	} {
		header := http.Header{}
		u := (&net.Credential{Scope: scope, Header: "X-Key", Value: "v"}).Apply(parseURL(raw), header)
		u = (&net.Credential{Scope: scope, QueryKey: "sid", Value: "v", SiteWide: true}).Apply(u, header)
		if got := header.Get("X-Key") + " " + u.RawQuery; got != want {
			t.Errorf("%s gets %q, want %q", raw, got, want)
		}
	}
}

func TestParseGrant(t *testing.T) {
	for typed, want := range map[string]string{
		" Wiki.Corp ": "wiki.corp", "wiki:80": "wiki:80", "10.0.0.5:8080": "10.0.0.5:8080", "https://wiki.corp/a": "wiki.corp:443", "[::1]": "[::1]", "a b": "",
	} {
		if got, err := net.ParseGrant("s", typed); got.Host != want || (err != nil) != (want == "") {
			t.Errorf("%q gives %q (%v), want %q", typed, got.Host, err, want)
		}
	}
}

// No cookie that one site sets goes to another.
func FuzzJar(f *testing.F) {
	f.Add("a=1; Domain=.com; Path=/\nb=2; Domain=example.org; Max-Age=99999999999")
	f.Fuzz(func(t *testing.T, lines string) {
		jar := net.Jar{}.Update(parseURL("https://www.example.com/a/b"), http.Header{"Set-Cookie": strings.Split(lines, "\n")}, time.Now())
		for _, other := range []string{"https://example.org/a/b", "https://other.com/a/b"} {
			if got := jar.For(parseURL(other), time.Now()); len(got) > 0 {
				t.Errorf("%s gets %v", other, got)
			}
		}
	})
}

// Nothing at the end of an article makes it a refusal.
func FuzzRefusalInBody(f *testing.F) {
	f.Add(`<title>Just a moment</title><script>document.cookie="a";location="/login"</script>`)
	f.Fuzz(func(t *testing.T, page string) {
		refusalIn := func(body string) error {
			header := http.Header{"Content-Type": {"text/html; charset=utf-8"}}
			resp := net.Response{Status: 200, URL: parseURL("https://example.com/"), Header: header, Body: []byte(body)}
			return resp.RefusalInBody()
		}
		_ = refusalIn(page)
		if err := refusalIn("<title>News</title><h1>News</h1><p>" + strings.Repeat("words ", 300) + "</p>" + page); err != nil {
			t.Errorf("an article is refused: %v", err)
		}
	})
}
