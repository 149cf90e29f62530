package login_test

import (
	"fmt"
	"maps"
	"net/http"
	"strings"
	"testing"

	"github.com/itda-go/itda/setup/internal/login"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/spec"
)

const (
	opaque   = "9f8e7d6c5b4a39281706f5e4d3c2b1a0"
	session  = "SID=" + opaque
	password = "s3cret&"
	boxes    = `<input name=id><input type=password name=pw>`
	form     = `<title>Sign in</title><form method=post action=/session>` + boxes + `<button>Sign in</button></form>`
	sent     = "/session id=mina&pw=s3cret%26"
	inside   = `<nav><a href=/logout>Log out</a></nav><h1>Home</h1>`
)

var article = "<main><h1>Harbour news</h1><p>" + strings.Repeat("The tide came in, and went out again. ", 40) + "</main>"

// withFields returns the sign-in form with more fields.
func withFields(more string) reply {
	return page(strings.Replace(form, "<button>", more+"<button>", 1))
}

// usualSite sends people to its form, and from there to /home, but for the routes given.
func usualSite(others routes) routes {
	site := routes{
		"/{$}": reply{302, "", "/login"}, "/login": page(form),
		"POST /session": reply{302, session, "/home"}, "/home": page(inside),
	}
	maps.Copy(site, others)
	return site
}

// onceSignedIn answers in one way before the form is sent, and in another after.
func onceSignedIn(before, after, answer reply) routes {
	signedIn := false
	return routes{
		"/{$}": http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			map[bool]reply{false: before, true: after}[signedIn].ServeHTTP(w, r)
		}),
		"POST /session": http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			signedIn = true
			answer.ServeHTTP(w, r)
		}),
	}
}

func TestDiscoverSignsIn(t *testing.T) {
	const usual = "cookie:SID /login id pw /home"
	for name, c := range map[string]struct {
		site  routes
		want  string // the session's source, the login block and the landing
		posts []string
	}{
		"a redirect to the form": {nil, usual, []string{sent}},
		"a bare 403":             {routes{"/{$}": reply{403, "", ""}}, usual, []string{sent}},
		"a link that only its label explains": {routes{
			"/{$}": page(`<nav><a href=/konto>Anmelden</a></nav>` + article), "/konto": page(form),
		}, "cookie:SID /konto id pw /home", []string{sent}},
		"a form below the site's own path": {routes{
			"/{$}": reply{302, "", "/lists"}, "/lists": page(article), "/login": reply{404, "", ""}, "/lists/login": page(form),
		}, "cookie:SID /lists/login id pw /home", []string{sent}},
		"a form behind a page for members": {routes{
			"/{$}": page(`<a href=/prefs>Preferences</a>` + article), "/login": reply{404, "", ""}, "/prefs": page(form),
		}, "cookie:SID /prefs id pw /home", []string{sent}},
		"a box that works only with scripts": {routes{
			"/{$}": page(`<header><a href=/login>Login</a><form method=post>` + boxes + `<button>Login</button></form></header>` + article),
		}, usual, []string{sent}},
		"a box at the side, and no link": {routes{"/{$}": page("<aside>" + form + "</aside>" + article)}, "cookie:SID / id pw /home", []string{sent}},
		"a form to sign up comes first": {routes{
			"/login": page(`<form method=post action=/join>` + boxes + `<button>Sign up</button></form>` + form),
		}, usual, []string{sent}},
		"the name, then the password": {routes{
			"GET /login":          page(`<title>Sign in</title><form method=post><input type=email name=who><button>Next</button></form>`),
			"POST /login":         reply{302, "step=2", "/login/password"},
			"GET /login/password": page(`<form method=post action=/session><input type=hidden name=t value=7><input type=password name=pw><button>Sign in</button>`),
		}, "cookie:SID /login who pw /home", []string{"/login who=mina", "/session t=7&pw=s3cret%26"}},
		"a first step that only its field explains": {routes{
			"/{$}": reply{302, "", "/entree"}, "POST /entree": page(strings.Replace(form, "<input name=id>", "", 1)),
			"GET /entree": page(`<form method=post><input name=who autocomplete=username><button>Continue</button></form>`),
		}, "cookie:SID /entree who pw /home", []string{"/entree who=mina", "/session pw=s3cret%26"}},
		"a page that relays the sign-in": {routes{
			"POST /session": page(`<body onload="document.forms[0].submit()"><form method=post action=/acs><input type=hidden name=SAMLResponse value=abcd></form>`),
			"POST /acs":     reply{302, session, "/home"},
		}, usual, []string{sent, "/acs SAMLResponse=abcd"}},
		"further fields": {routes{
			"/login": withFields(`<label>Company <input name=co required></label><select name=realm><option>a<option selected>b</select>`),
		}, usual, []string{sent + "&co=Harbour&realm=b"}},
		"a one-time code": {routes{
			"POST /session": reply{302, "half=1", "/two"}, "POST /two": reply{302, session, "/home"},
			"GET /two": page(`<form method=post><input name=passcode autocomplete=one-time-code><button>Verify</button></form>`),
		}, usual, []string{sent, "/two passcode=123456"}},
		"a landing with a code to enter, and a hidden sign-in": {routes{
			"/home": page(`<form method=post action=/redeem><input name=code><button>Go</button></form><div hidden>` + form + `</div>` + article),
		}, usual, []string{sent}},
		"a page with a new cookie": {routes{"POST /session": reply{200, session, inside}}, "cookie:SID /login id pw", []string{sent}},
		"a script moves on, and the cookie stays": {
			onceSignedIn(reply{302, "PHPSESSID=" + opaque, "/login"}, page(article), page(`<script>location.href="/"</script>`)),
			"/login id pw /", []string{sent},
		},
		"an answer that is a frameset, where the front always asks": {routes{
			"/{$}": page(form), "POST /session": reply{200, session, `<frameset><frame src=/home><frame src=/logo></frameset>`},
		}, "cookie:SID / id pw /home", []string{sent}},
		"a form two links in": {routes{
			"/{$}": page(`<nav><a href=/servers>Servers</a></nav>` + article), "/login": reply{404, "", ""}, "/main": page(form),
			"/servers": page(`<table><tr><th>Server<th>Host<tr><td><a href=/main>Harbour</a><td>a longer name of its host</table>`),
		}, "cookie:SID /main id pw /home", []string{sent}},
		"a form that a command shows": {routes{
			"/{$}": page(`<a href="/cmd?cmd=login_form&server_id=1">login</a>` + article), "/cmd": page(form),
		}, "cookie:SID /cmd?cmd=login_form&server_id=1 id pw /home", []string{sent}},
		"a way out among the buttons of the account's form": {
			onceSignedIn(reply{302, "PHPSESSID=" + opaque, "/login"}, page(article), page(`<form method=post><input name=email value=a@example.com>
				<input type=password name=new><input type=password name=again><button>Save</button><button>Logout</button></form>`)),
			"/login id pw", []string{sent},
		},
		"a session in the address": {
			routes{"POST /session": reply{302, "", "/home?sid=" + opaque}}, "query:sid /login id pw /home", []string{sent},
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, usualSite(c.site))
			company := []spec.Pair{{Name: "company", Value: "Harbour"}}
			way, err := r.discover(login.Answers{User: "mina", Fields: company, Read: piped(password, "123456")})
			r.must(err)
			landing := ""
			if way.Landing != nil {
				landing = way.Landing.Path
			}
			at := way.Auth.Login
			if got := strings.TrimSpace(fmt.Sprintln(way.Auth.ValueFrom, at.Path, at.User, at.Password, landing)); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
			r.posted(c.posts...)
		})
	}
}

func TestDiscoverSaysWhatTheSiteDid(t *testing.T) {
	const alert = `<div class="alert alert-danger" role=alert>Locked, so ` + password + ` is no use</div>`
	public := `<nav><a href=/login>Log in</a></nav>` + article
	for name, c := range map[string]struct {
		site  routes
		want  string
		posts int
	}{
		"a reason":         {routes{"POST /session": reply{200, session, alert + form}}, `says: "Locked, so [private] is no use"`, 1},
		"the form again":   {routes{"POST /session": reply{302, session, "/login"}}, "asks for one again, and gives no reason", 1},
		"a status":         {routes{"POST /session": reply{403, session, ""}}, "did not accept the sign-in (HTTP 403)", 1},
		"a failure":        {routes{"POST /session": reply{500, session, ""}}, "failed to answer", 1},
		"nothing":          {routes{"POST /session": page("<h1>Hm</h1>")}, "no sign of a session", 1},
		"a cookie for all": {routes{"POST /session": reply{200, session, "<h1>Hm</h1>"}}, "no sign of a session", 1},
		"the public page":  {routes{"/{$}": page(public), "POST /session": reply{302, session, "/"}}, "asks for one again", 1},
		"a wrong code": {routes{
			"POST /session": reply{302, session, "/2fa"},
			"/2fa":          page(inside + `<form method=post><input name=code><button>Verify</button></form>`),
		}, "asks for one again", 2},
		"a menu that always offers to sign out": {
			routes{"/login": page(inside + form), "POST /session": reply{200, session, inside + form}}, "asks for one again", 1,
		},
		"an unfilled field": {routes{"/login": withFields("<input name=company>"), "POST /session": page(form)}, `the field "company"`, 1},
		"a needed field":    {routes{"/login": withFields("<input name=company required>")}, "--field", 0},
		"a captcha":         {routes{"/login": withFields("<input name=captcha>")}, "captcha", 0},
		"scripts":           {routes{"/login": page("<title>Sign in</title>" + boxes)}, "sent by scripts", 0},
		"a form for another site": {
			routes{"/login": page(strings.Replace(form, "/session", "http://localhost:1/session", 1))}, "posts to http://localhost:1", 0,
		},
		"single sign-on": {routes{"/{$}": reply{302, "", "http://localhost:1/sso"}, "/login": http.NotFoundHandler()}, "another site, localhost:1", 0},
		"NTLM":           {routes{"/{$}": reply{401, "NTLM", ""}, "/login": reply{401, "NTLM", ""}}, "by NTLM, which itda does not support", 0},
		"Basic":          {routes{"/{$}": reply{401, `Basic realm="x"`, ""}}, "did not accept that user name and password", 0},
		"a broken page":  {routes{"/{$}": reply{302, "", "/users/sign_in"}, "/users/sign_in": reply{500, "", ""}, "/login": http.NotFoundHandler()}, "fails with HTTP 500", 0},
		"no form":        {routes{"/{$}": page(article), "/login": http.NotFoundHandler()}, "shows no sign-in form", 0},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, usualSite(c.site))
			_, err := r.discover(login.Answers{User: "mina", Read: piped(password, "123456")})
			if err == nil {
				t.Fatal("it signed in")
			}
			said := err.Error() + "; " + types.AsError(err).Remedy
			if !strings.Contains(said, c.want) || strings.Contains(said, "itda setup") || len(r.posts) != c.posts {
				t.Errorf("after %d posts, it says: %s", len(r.posts), said)
			}
		})
	}
}

func TestAFormGoesWithItsCookieTokenAndEncoding(t *testing.T) {
	legacy := `<form method=post action=/session accept-charset=euc-kr><input type=hidden name=_csrf value="{{t}}">` +
		boxes + `<button name=go value=1>Sign in</button></form>`
	r := newRig(t, usualSite(routes{
		"/login": reply{200, "visit=1", legacy},
		"POST /session": http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Cookie") == "visit=1" && strings.HasSuffix(r.Referer(), "/login") {
				reply{302, session, "/home"}.ServeHTTP(w, r)
			}
		}),
	}))
	_, err := r.discover(login.Answers{User: "민", Read: piped("a&b")})
	r.must(err)
	r.posted("/session _csrf=%7B%7Bt%7D%7D&id=%B9%CE&pw=a%26b&go=1")
}

func TestLoginRemembersTheUserAndStoresWhatVerifyRotated(t *testing.T) {
	live := 0
	issue := func() string {
		live++
		return fmt.Sprint("SID=", opaque, live)
	}
	r := newRig(t, usualSite(routes{
		"POST /session": http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { reply{302, issue(), "/home"}.ServeHTTP(w, r) }),
		"/me": http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Cookie") != fmt.Sprint("SID=", opaque, live) {
				w.WriteHeader(http.StatusUnauthorized)
				return
			}
			reply{200, issue(), "{}"}.ServeHTTP(w, r)
		}),
	}))
	r.define("kind: browser, verify: me, login: {path: /login, user: id, password: pw}")
	if err := r.login(login.Options{Answers: login.Answers{Read: piped(password)}, Piped: true}); types.CodeOf(err) != types.BadRequest {
		t.Errorf("with no user name: %v", err)
	}
	for _, user := range []string{"mina", ""} {
		r.must(r.login(login.Options{Answers: login.Answers{User: user, Read: piped(password)}, Piped: true}))
		r.posted(sent)
		r.must(r.callMe())
	}
}

func TestLoginByBasic(t *testing.T) {
	r := newRig(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if user, given, _ := r.BasicAuth(); user != "mina" || given != password {
			reply{401, `Basic realm="x"`, ""}.ServeHTTP(w, r)
			return
		}
		_, _ = fmt.Fprint(w, "{}")
	}))
	way, err := r.discover(login.Answers{User: "mina", Read: piped(password)})
	r.must(err)
	if way.Auth.Scheme != spec.SchemeBasic || way.Secret.Value != "mina:"+password {
		t.Errorf("got %+v", way)
	}
	r.define(`kind: header, header: Authorization, scheme: basic, value_from: "store:s/password", login: {path: /}`)
	for _, c := range []struct {
		user, line string
		want       types.Code
	}{
		{"", password, types.BadRequest}, {"mina", password, types.OK}, {"", password, types.OK},
		{"mina", "wrong", types.AuthRequired}, {"", "mina:wrong", types.AuthRequired}, {"", "mina:" + password, types.OK},
	} {
		err := r.login(login.Options{Answers: login.Answers{User: c.user, Read: piped(c.line)}, Piped: true})
		if types.CodeOf(err) != c.want {
			t.Errorf("%q with %q: got %v, want %s", c.user, c.line, err, c.want)
		}
		if c.want != types.BadRequest { // a refused password replaces nothing
			r.must(r.callMe())
		}
	}
}

func TestBasicAtTheSignInPageAloneGivesASession(t *testing.T) {
	r := newRig(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, password, _ := r.BasicAuth()
		switch {
		case r.URL.Path == "/login" && password == "s3cret":
			reply{302, session, "/"}.ServeHTTP(w, r)
		case r.URL.Path == "/login":
			reply{401, `Basic realm="x"`, ""}.ServeHTTP(w, r)
		case r.Header.Get("Cookie") == session:
			page(inside).ServeHTTP(w, r)
		default:
			page(`<nav><a href=/login>Log in</a></nav>`+article).ServeHTTP(w, r)
		}
	}))
	way, err := r.discover(login.Answers{User: "mina", Read: piped("s3cret")})
	r.must(err)
	if way.Auth.ValueFrom != "cookie:SID" {
		t.Fatalf("it signs in by %+v", way.Auth)
	}
	r.define("kind: browser, value_from: 'cookie:SID', login: {path: /login}")
	r.must(r.login(login.Options{Answers: login.Answers{User: "mina", Read: piped("s3cret")}}))
}
