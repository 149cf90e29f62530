package setup

import (
	"cmp"
	"context"
	"net/url"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/setup/internal/explore"
	"github.com/itda-go/itda/setup/internal/software"
	"github.com/itda-go/itda/setup/person"
	"github.com/itda-go/itda/sites"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
)

func answerOf(resp *net.Response) software.Answer {
	return software.Answer{URL: resp.URL, Status: resp.Status, Header: resp.Header, Body: resp.Body}
}

// recognise tells what software the site at u runs, and confirms that by asking
// its API. It returns nil for none. unread is why the page did not open, or nil.
func (v *visit) recognise(
	ctx context.Context, u *url.URL, o Options, unread error,
) (*software.Match, software.Verdict, error) {
	guesses, err := v.guessSoftware(ctx, u, o, unread)
	if err != nil || len(guesses) == 0 {
		return nil, software.Refuted, err
	}
	for _, match := range guesses {
		if verdict := v.confirm(ctx, &match); verdict != software.Refuted {
			v.settleHosting(ctx, &match)
			person.Tell(v.person, "This looks like %s. Using its API at %s.", sites.Title(match.Template()), match.Base)
			return &match, verdict, nil
		}
	}
	if o.Template == "" && o.BaseURL == "" {
		return nil, software.Refuted, nil
	}
	match := &guesses[0]
	v.settleHosting(ctx, match)
	person.Tell(v.person, "Using the %s API at %s as you asked, though it gave no answer like %[1]s's. "+
		"If it is elsewhere, give --base-url.", sites.Title(match.Template()), match.Base)
	return match, software.Refuted, nil
}

// guessSoftware returns where which API may be, the likeliest first.
func (v *visit) guessSoftware(
	ctx context.Context, u *url.URL, o Options, unread error,
) (guesses []software.Match, err error) {
	shown := v.ownAnswer(ctx, u, unread)
	guesses = software.RecogniseCloud(o.Template, u, shown, v.ledTo())
	match, found := software.Recognise(shown)
	switch {
	case o.Template != "":
		var forced []software.Match
		forced, err = software.Force(o.Template, shown, u)
		guesses = append(guesses, forced...)
	case found:
		guesses = append(guesses, match)
	case guesses != nil:
	case o.BaseURL != "":
		err = types.Errorf(types.BadRequest,
			"--base-url is for a template, and itda does not recognise the software at %s", u.Host).
			Fix("name the software with --as, or leave --base-url out")
	}
	if err != nil || o.BaseURL == "" {
		return guesses, err
	}
	v.explorer.PublicOnly = false // the person named this address too
	guesses[0].MoveTo(o.BaseURL)
	return guesses[:1], nil
}

// ownAnswer returns what the site at u has shown of itself, which may be no more
// than its address. The sign-in page of another site is not its own: taking the
// API's address from there would send the site's key to whoever runs that.
func (v *visit) ownAnswer(ctx context.Context, u *url.URL, unread error) software.Answer {
	resp := v.last
	if resp == nil {
		return software.Answer{URL: u}
	}
	if target := resp.Location(); target != nil && address.SameSite(target, u) { // a private site shows its sign-in page
		if signIn, _ := v.explorer.Open(ctx, explore.Lead{URL: target}); signIn != nil {
			resp = signIn
		}
	}
	hasMoved := unread == nil && !address.IsSignIn(resp.URL)
	if !address.SameSite(resp.URL, u) && !address.IsUpgrade(u, resp.URL) && !hasMoved {
		return software.Answer{URL: u}
	}
	return answerOf(resp)
}

// ledTo returns where the last page was, or pointed to; or nil.
func (v *visit) ledTo() *url.URL {
	if v.last == nil {
		return nil
	}
	return cmp.Or(v.last.Location(), v.last.URL)
}

// confirm asks match's API what it is.
func (v *visit) confirm(ctx context.Context, match *software.Match) software.Verdict {
	answer, ok := v.askAnonymously(ctx, match.ConfirmURL())
	if !ok {
		return software.Refuted
	}
	return match.Judge(answer)
}

// askAnonymously sends one GET with no credential. ok is false if that site did not answer it.
func (v *visit) askAnonymously(ctx context.Context, target string) (answer software.Answer, ok bool) {
	probe, err := address.Parse(target)
	if err != nil {
		return answer, false
	}
	anonymous := net.Request{
		URL: probe, Name: v.options.Name,
		PublicOnly: v.explorer.PublicOnly, Certificate: v.explorer.Certificate,
	}
	resp, _ := v.explorer.Send(ctx, explore.Lead{URL: probe}, anonymous)
	if resp == nil || !address.SameSite(resp.URL, probe) {
		return answer, false
	}
	return answerOf(resp), true
}
