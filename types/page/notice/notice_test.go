package notice_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/page/notice"
)

func parse(t testing.TB, source string) *page.Page {
	t.Helper()
	p, err := page.Parse(&url.URL{Scheme: "https", Host: "site.test", Path: "/board"}, "text/html; charset=utf-8", []byte(source))
	if err != nil {
		t.Skip(err)
	}
	return p
}

const signInForm = `<form method=post><input name=user><input type=password name=pw><button>Go</button></form>`

var (
	prose  = "<p>" + strings.Repeat("The harbour opens at six, and the ferry leaves on the hour. ", 30) + "</p>"
	footer = "<footer>" + prose + "</footer>"
)

func TestAsksToSignIn(t *testing.T) {
	for name, c := range map[string]struct {
		source string
		want   bool
	}{
		"a bare form":                     {signInForm, true},
		"a form above a long footer":      {signInForm + footer, true},
		"a titled form with terms":        {"<title>Anmelden</title>" + signInForm + prose, true},
		"a box that scripts send":         {`<input id=u><input type=password id=p><button>Go</button>`, true},
		"the first of two steps":          {`<form method=post action=/login><input name=user><button>Sign in</button></form>`, true},
		"a demand as the heading":         {"<h1>Login required!</h1>" + footer, true},
		"a demand as all there is":        {"<p>Your session has expired.", true},
		"an alert":                        {`<script>alert("로그인이 필요합니다");history.back()</script>`, true},
		"a script that moves on":          {`<script>location.href='/member/login.jsp'</script>`, true},
		"a script that may move on":       {`<script>if (!user) location.href='/login'</script>`, false},
		"content beside a box":            {"<h1>Ferries</h1>" + prose + signInForm, false},
		"a short record under a top bar":  {"<header>" + signInForm + "</header><h1>How to log in</h1>" + prose, false},
		"a closed dialog":                 {"<h1>Ferries</h1><div hidden>" + signInForm + "</div>", false},
		"an article with a demand's name": {"<h1>Session expired</h1>" + prose, false},
		"a guest's post":                  {`<form method=post><input name=n><input type=password name=pw><textarea name=t></textarea></form>`, false},
		"a change of password": {`<title>Login settings</title><form method=post><input type=password name=old>` +
			`<input type=password name=new1><input type=password name=new2><button>Change</button></form>`, false},
		"an application that is not drawn yet": {`<div id=app>Please log in</div>`, false},
	} {
		if got := notice.AsksToSignIn(parse(t, c.source)); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestChallenge(t *testing.T) {
	const botScript = `<script src="https://js.captcha-delivery.com/t.js"></script>`
	for _, c := range []struct {
		status       int
		source, want string
	}{
		{200, `<script>document.cookie="pass=1";location.reload()</script>`, "a challenge page"},
		{200, "<title>Just a moment...</title>", "a challenge page"},
		{403, "<p>Solve the captcha to go on", "a captcha"},
		{403, prose + botScript, "a challenge by DataDome"},
		{200, prose + botScript, ""},
		{200, "<title>Security check</title>" + prose, ""},
		{403, signInForm + "<p>Solve the captcha", ""},
		{403, "<h1>Forbidden</h1>", ""},
	} {
		if got := notice.Challenge(parse(t, c.source), []byte(c.source), c.status); got != c.want {
			t.Errorf("%d %.60s: got %q, want %q", c.status, c.source, got, c.want)
		}
	}
}

func TestIsError(t *testing.T) {
	for source, want := range map[string]bool{
		"<title>Error - Harbour Tracker</title><p>Try again later." + footer: true,
		"<h1>We're sorry, but something went wrong.</h1>":                    true,
		"<h1>500 Internal Server Error</h1>":                                 true,
		"<h2>오류</h2>":                                                        true,
		"Database error":                                                     true,
		"<b>Fatal error</b>: Uncaught PDOException" + prose:                  true,
		`<h1>Tickets</h1><div class="alert alert-danger">Try later</div>`:    true,
		"<h1>Error in the March report</h1><p>The total is wrong.":           false,
		"<h1>Errors</h1>" + prose:                                            false,
		"<h1>Errors</h1><table>" + strings.Repeat("<tr><td>E", 9):            false,
		`<h1>Build 7</h1><span class="badge badge-danger">failed</span>`:     false,
		"<h1>Tickets</h1><p>No results.":                                     false,
	} {
		if got := notice.IsError(parse(t, source)); got != want {
			t.Errorf("%.70s: got %v", source, got)
		}
	}
}

func TestAlerts(t *testing.T) {
	p := parse(t, `<ul class=messagelist><li class=success>The asset was changed.</ul>
		<div class="flash error" style="display:none">Not shown</div><div class=error></div>
		<form><p class=errornote>Please correct the error below.</p>
		<div class="form-row errors"><ul class=errorlist><li>This field is required.</ul>
			<div><label>Name</label><input name=name></div></div>
		<div class=form-row><input name=berth></div></form>
		<pre><span class=error>in a listing</span></pre><span class="label label-danger">bug</span>
		<span class="negative amount">EUR -21.00</span>
		<div role=alert>Read-only on Sunday</div><font color=Red>No such date.</font>`)
	var got []string
	for _, a := range notice.Alerts(p) {
		got = append(got, fmt.Sprintf("%d %s [%s]", a.Kind, a.Text, a.Field))
	}
	const want = "1 The asset was changed. []|2 Please correct the error below. []|2 This field is required. [name]|0 Read-only on Sunday []|0 No such date. []"
	if strings.Join(got, "|") != want {
		t.Errorf("got %q", got)
	}
}

// FuzzNotices holds that a long article is never a notice, whatever follows it.
func FuzzNotices(f *testing.F) {
	f.Add(`<title>Just a moment</title><script>document.cookie="a";location="/login"</script>`)
	f.Add(`<div class=error>x<input name=a></div>`)
	f.Fuzz(func(t *testing.T, source string) {
		alone := parse(t, source)
		_, _ = notice.AsksToSignIn(alone), notice.IsError(alone)
		if article := parse(t, prose+"<div hidden>"+strings.ReplaceAll(source, "style", "")); notice.IsError(article) {
			t.Error("an article is taken for an error")
		}
	})
}
