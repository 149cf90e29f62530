package login_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/setup/internal/login"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/clock/clocktest"
)

const (
	opaque = "9f8e7d6c5b4a39281706f5e4d3c2b1a0"
	fields = `<input type=hidden name=_csrf value="{{t}}"><input name=id><input type=password name=pw><button name=go value=1>Sign in</button></form>`
	form   = `<form method=post action=/session>` + fields
)

// A reply is a status, a cookie to set, and a Location or a body.
type reply struct {
	status       int
	cookie, text string
}

func (r reply) write(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "text/html; charset=euc-kr")
	if r.cookie != "" {
		w.Header().Set("Set-Cookie", r.cookie)
	}
	if r.status/100 == 3 {
		w.Header().Set("Location", r.text)
	}
	w.WriteHeader(r.status)
	_, _ = io.WriteString(w, r.text)
}

func TestSignInByForm(t *testing.T) {
	session := "SID=" + opaque + "; HttpOnly"
	for _, c := range []struct {
		name   string
		page   string
		answer reply
		want   string // the session's source, or the error's code
		posts  int
	}{
		{"a redirect with a new cookie", form, reply{302, session, "/home"}, "cookie:SID", 1},
		{"a page with a new cookie", form, reply{200, session, "<h1>Welcome</h1>"}, "cookie:SID", 1},
		{"a session in the address", form, reply{302, "", "/home?sid=" + opaque}, "query:sid", 1},
		{"the form comes back", form, reply{200, session, form}, "auth_required", 1},
		{"a redirect back to the form", form, reply{302, session, "/login"}, "auth_required", 1},
		{"a page that hands out nothing", form, reply{200, "", "<h1>Wrong password</h1>"}, "auth_required", 1},
		{"a refusal", form, reply{401, "", ""}, "auth_required", 1},
		{"a form for another site", `<form method=post action="http://localhost:1/session">` + fields, reply{}, "unsafe_target", 0},
		{"no form", "<h1>Hello</h1>", reply{}, "auth_required", 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			posts := make(chan string, 2)
			site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				switch r.URL.Path {
				case "/login":
					reply{200, "visit=1", c.page}.write(w)
				case "/session":
					body, _ := io.ReadAll(r.Body)
					posts <- fmt.Sprintf("%s %s", r.Header.Get("Cookie"), body)
					c.answer.write(w)
				default:
					reply{200, "", "<h1>Home</h1>"}.write(w)
				}
			}))
			defer site.Close()
			got := signIn(t, site.URL+"/login")
			if got != c.want || len(posts) != c.posts {
				t.Fatalf("got %s after %d posts, want %s after %d", got, len(posts), c.want, c.posts)
			}
			// The page's cookie, token and encoding go with it, and no value is a placeholder.
			if want := "visit=1 _csrf=%7B%7Bt%7D%7D&go=1&id=%B9%CE&pw=a%26b"; c.posts > 0 {
				if post := <-posts; post != want {
					t.Errorf("the site received %s, want %s", post, want)
				}
			}
		})
	}
}

func signIn(t *testing.T, page string) string {
	parts, err := runtime.OpenParts(runtime.Config{Home: t.TempDir(), AllowLocal: true, Clock: &clocktest.Clock{}})
	if err != nil {
		t.Fatal(err)
	}
	defer parts.Close()
	u, _ := url.Parse(page)
	found, err := login.Find(t.Context(), parts, net.Request{URL: u}, nil)
	if err != nil {
		return string(types.CodeOf(err))
	}
	outcome, err := found.Submit(t.Context(), "민", "a&b", "")
	if err != nil {
		return string(types.CodeOf(err))
	}
	return outcome.ValueFrom
}
