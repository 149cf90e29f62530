package login

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/setup/internal/pagetoken"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/setup/person"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/har"
	"github.com/itda-go/itda/types/redact"
	"github.com/itda-go/itda/types/screen"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
	"github.com/itda-go/itda/types/words"
)

// A scriptedSignIn fills in a form that scripts draw or send, in the hidden
// browser. That lets out one request with the password, and no other change.
type scriptedSignIn struct {
	*tab
	page *net.Tab

	hidden redact.Redactor
	before net.Jar         // the cookies from before the password
	known  map[string]bool // the tokens that were sent before it
	calls  []har.Entry     // since
}

// byScripts signs in at u. It returns nil, and no error, if the page asks for no
// password or there is no browser to draw it.
func (t *tab) byScripts(ctx context.Context, u *url.URL) (done *scriptedSignIn, failure error) {
	req := t.next
	req.URL, req.SignsIn, req.Roam = u, true, false
	person.Trace(t.person, "GET "+route.WithoutValues(u, nil)+": loading in the hidden browser, to sign in")
	// A page that is not drawn asks for nothing, and how one ends is for run to judge.
	_ = t.home.Net.Watch(ctx, &req, func(page *net.Tab) {
		s := &scriptedSignIn{tab: t, page: page, known: map[string]bool{}}
		if s.reachPassword(ctx) {
			done, failure = s, s.hidden.Error(s.run(ctx))
		}
	})
	return done, cmp.Or(ctx.Err(), failure)
}

// reachPassword gets to the password's field, by a "Log in" or by giving the user's name first.
func (s *scriptedSignIn) reachPassword(ctx context.Context) bool {
	isAsked := func() bool {
		for _, call := range s.page.Calls {
			if t := pagetoken.In(call.Request.Header); t != nil {
				s.known[t.Value] = true
			}
		}
		return s.page.First(screen.Control.IsPassword) != nil
	}
	if isAsked() {
		return true
	}
	if way := s.page.First(isSignInButton); way != nil && s.page.First(asksForUser) == nil {
		if !s.page.Do(screen.Step{Press: way.ID}) || isAsked() {
			return isAsked()
		}
	}
	user := s.page.First(asksForUser)
	if user == nil || s.needUser(ctx) != nil {
		return false
	}
	return s.page.Do(s.sending(*user, screen.Typing{Field: user.ID, Text: s.User})) && isAsked()
}

var userWords = words.NewList(`user username user_name login account`)

func asksForUser(c screen.Control) bool {
	says := words.Of(c.Name, c.Label)
	return c.Kind == screen.Field && says.Has(userWords) && !says.Has(words.Search)
}

func isSignInButton(c screen.Control) bool {
	label := words.Of(c.Label)
	isThroughOthers := strings.Contains(string(label), " with ")
	return c.IsPressed() && label.Has(words.SignIn) && !isThroughOthers && len(strings.Fields(c.Label)) <= maxLabelWords
}

// sending returns the step that types, and sends the form whose last field is given.
func (s *scriptedSignIn) sending(last screen.Control, typed ...screen.Typing) screen.Step {
	after := s.page.Controls[s.page.Index(last):]
	for _, c := range after {
		goesOn := isSignInButton(c) || c.IsPressed() && words.Of(c.Label).Is(goOnWords)
		if goesOn && (c.Form == last.Form || c.Form == 0) {
			return screen.Step{Typed: typed, Press: c.ID}
		}
	}
	return screen.Step{Typed: typed, Enter: true}
}

func (s *scriptedSignIn) run(ctx context.Context) error {
	if len(s.page.Where(screen.Control.IsPassword)) > 1 {
		return s.cannot(types.AuthRequired, "%s asks for two passwords, as a form that sets one does", s.site.Host)
	}
	box := *s.page.First(screen.Control.IsPassword)
	typed, err := s.fillOthers(ctx, box)
	if err != nil {
		return err
	}
	password, err := s.askPassword(ctx, "sent once by the page at "+s.page.URL.Host+", never saved")
	if err != nil {
		return err
	}
	s.hidden.AddText(password)
	s.before = s.page.Cookies
	asking := s.page.Screen
	step := s.sending(box, append(typed, screen.Typing{Field: box.ID, Text: password})...)
	step.Password = password
	isSameBox := func(c screen.Control) bool { return c.IsPassword() && c.Label == box.Label && c.Name == box.Name }
	for range 2 { // a page may show its form for a moment longer
		if !s.page.Do(step) {
			return s.cannot(types.AuthRequired, "the sign-in to %s leads away from it", s.site.Host)
		}
		s.calls, step = append(s.calls, s.page.Calls...), screen.Step{}
		if s.page.First(isSameBox) == nil {
			return s.checkSession(asking)
		}
	}
	return s.refusal(asking)
}

// fillOthers returns what to type into the fields of box's form, other than the password.
func (s *scriptedSignIn) fillOthers(ctx context.Context, box screen.Control) ([]screen.Typing, error) {
	var typed []screen.Typing
	var user *screen.Control
	for i, c := range s.page.Controls {
		if c.Kind != screen.Field || c.Form != box.Form {
			continue
		}
		isNamed := func(p spec.Pair) bool { return strings.EqualFold(p.Name, c.Name) || strings.EqualFold(p.Name, c.Label) }
		switch given := slices.IndexFunc(s.Fields, isNamed); {
		case words.Of(c.Name, c.Label).Has(captchaWords):
			return nil, s.cannot(types.AuthRequired, "the sign-in form of %s has a captcha, which itda does not solve", s.site.Host)
		case given >= 0:
			typed = append(typed, screen.Typing{Field: c.ID, Text: s.Fields[given].Value})
		case i < s.page.Index(box) && (user == nil || !asksForUser(*user)):
			user = &c
		}
	}
	if user == nil {
		return typed, nil
	}
	err := s.needUser(ctx)
	return append(typed, screen.Typing{Field: user.ID, Text: s.User}), err
}

func (s *scriptedSignIn) checkSession(asking *screen.Screen) error {
	asksForCode := func(c screen.Control) bool { return c.Kind == screen.Field && words.Of(c.Name, c.Label).Has(codeWords) }
	switch token := s.token(); {
	case s.page.First(asksForCode) != nil:
		return s.cannot(types.AuthRequired, "%s asks for a one-time code, in a form that scripts send", s.site.Host)
	case s.failedStatus() != 0, token == nil && newCookie(s.before, s.page.Cookies) == "" && !s.isLetIn(asking):
		return s.refusal(asking)
	}
	return nil
}

// isLetIn reports whether the site has led on from its sign-in page. Some keep the
// session that they began there.
func (s *scriptedSignIn) isLetIn(asking *screen.Screen) bool {
	hasMoved := address.IsSignIn(asking.URL) && !address.IsSignIn(s.page.URL)
	offersSignOut := s.page.First(isSignOutButton) != nil && asking.First(isSignOutButton) == nil
	return (hasMoved || offersSignOut) && len(s.page.Cookies) > 0 && s.page.First(isSignInButton) == nil
}

func isSignOutButton(c screen.Control) bool {
	return c.IsPressed() && words.Of(c.Label).Has(words.SignOut)
}

// failedStatus returns the status with which the site turned the password down, or 0.
func (s *scriptedSignIn) failedStatus() int {
	i := slices.IndexFunc(s.calls, func(call har.Entry) bool { return call.Request.Method == http.MethodPost })
	if i < 0 || s.calls[i].Response.Status < http.StatusBadRequest {
		return 0
	}
	return s.calls[i].Response.Status
}

// refusal quotes what the page says now, and did not say as it was asking.
func (s *scriptedSignIn) refusal(asking *screen.Screen) error {
	what := s.site.Host + " did not accept the sign-in"
	complaint := s.page.First(func(c screen.Control) bool {
		return c.Kind == screen.Text && asking.First(func(old screen.Control) bool { return old.Label == c.Label }) == nil
	})
	if complaint != nil {
		what += ", and says: " + strconv.Quote(text.Line(s.hidden.Text(complaint.Label), maxComplaint))
	}
	return types.Errorf(types.AuthRequired, "%s", what).
		Fix("check what you gave; or sign in yourself, in a browser window: %s", s.instead)
}

// maxScriptedPages is how many pages are drawn to find the form. Each takes seconds.
const maxScriptedPages = 2

// noteScripts remembers v if it has scripts, which may draw a form or send one.
func (t *tab) noteScripts(v *view) {
	if v.page == nil || !v.page.HasScripts() || v.Status == http.StatusNotFound {
		return
	}
	at := len(t.scriptedPages)
	if hasPasswordBox(v.page) { // a later one may be for other people, such as a shop's customers
		at, t.withPasswords = min(t.withPasswords, at), t.withPasswords+1
	}
	t.scriptedPages = slices.Insert(t.scriptedPages, at, v.URL)
	t.scriptedPages = t.scriptedPages[:min(len(t.scriptedPages), maxScriptedPages)]
}
