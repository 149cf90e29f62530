package address_test

import (
	"net/url"
	"strings"
	"testing"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
)

func TestTyped(t *testing.T) {
	for typed, want := range map[string]string{ // the address and its site
		" Example.COM/Board?a=1#top ":  "https://example.com/Board?a=1 example.com",
		"HTTP://a.b.example.co.uk:80/": "http://a.b.example.co.uk/ example.co.uk",
		"mine.github.io":               "https://mine.github.io mine.github.io",
		"example.com/?to=http://x":     "https://example.com/?to=http://x example.com",
		"한글.kr":                        "https://xn--bj0bj06e.kr xn--bj0bj06e.kr",
		"wiki:8080/a":                  "http://wiki:8080/a http://wiki:8080",
		"10.0.0.5:443":                 "https://10.0.0.5 https://10.0.0.5",
		"[::1]:3000":                   "http://[::1]:3000 http://[::1]:3000",
		"https://me:hunter2@a.com":     "",
		"ftp://a.com":                  "",
		"two words":                    "",
		"a.com:99999":                  "",
		"":                             "",
	} {
		u, err := address.Typed(typed)
		if err != nil {
			if want != "" || types.CodeOf(err) != types.BadURL || strings.Contains(err.Error(), "hunter2") {
				t.Errorf("%q gives %v", typed, err)
			}
		} else if got := u.String() + " " + address.Site(u); got != want {
			t.Errorf("%q gives %s, want %s", typed, got, want)
		}
	}
}

func TestIsSignIn(t *testing.T) {
	for raw, want := range map[string]bool{
		"/users/sign_in": true, "/wp-login.php?reauth=1": true, "/w/index.php?title=Special:UserLogin": true,
		"/member/loginForm.do;jsessionid=1": true, "https://sso.example.com/": true, "/session/new": true,
		"/issues/fix-login": false, "/search?q=login": false, "/authors/7": false, "/": false,
	} {
		if u, _ := url.Parse(raw); address.IsSignIn(u) != want {
			t.Errorf("IsSignIn(%s) is not %t", raw, want)
		}
	}
}

func FuzzTyped(f *testing.F) {
	f.Add("Example.com:443/a b?c#d")
	f.Add("http://[::1]:80")
	f.Fuzz(func(t *testing.T, typed string) {
		u, err := address.Typed(typed)
		if err != nil {
			return
		}
		if again, err := address.Parse(u.String()); err != nil || !address.SameOrigin(u, again) || !address.SameSite(u, again) {
			t.Errorf("%q gives %s, which reads back as %v (%v)", typed, u, again, err)
		}
	})
}
