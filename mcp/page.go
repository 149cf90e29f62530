package mcp

import (
	"context"
	"strings"

	"github.com/itda-go/itda/setup"
	"github.com/itda-go/itda/setup/person"
	"github.com/itda-go/itda/types"
)

// A Page is where the person answers, in their own browser. Its address is never
// given to this package, and so cannot reach the agent.
type Page interface {
	// Show opens the page, unless it is open already. It does not wait for the person.
	Show() error
	// SignIn asks the person to sign an account in, and waits until they have.
	SignIn(ctx context.Context, site, account string) (*setup.SignedIn, error)
}

// showPage reports whether the person now has the page before them.
func (s *server) showPage() bool { return s.Page != nil && s.Page.Show() == nil }

// referToPage opens the page if err waits for the person's answer. It rewords the
// remedy for whatever the page lets them do without a terminal.
func (s *server) referToPage(err error) error {
	original, isPlain := err.(*types.Error) //nolint:errorlint // a wrapper would lose what it adds
	if s.Page == nil || !isPlain {
		return err
	}
	e := *original
	e.Steps = nil // those that are still to be worded for an agent
	for _, step := range original.Steps {
		var words string
		switch {
		case step.Verb == "approve" && s.showPage():
			words = "ask the person to answer on the itda page in their browser (or to " + step.String() + ")"
		case step.Verb == "login" && step.IsPlain():
			words = byTool(step)
		default:
			e.Steps = append(e.Steps, step)
			continue
		}
		asked := "ask the person to " + step.String()
		e.Remedy = strings.NewReplacer(asked+" in a terminal", words, asked, words, step.String(), words).Replace(e.Remedy)
	}
	return &e
}

// signIn goes through the page if there is one, since only that can take a key or
// run OAuth. Without it setup gets no way to read a secret, which leaves the window.
func (s *server) signIn(ctx context.Context, in setup.SignIn, p person.Person) (*setup.SignedIn, error) {
	ways, _ := s.WaysToSignIn(in.Site) // with none, Login says why
	if s.Page == nil || in.URL != "" || !ways.Any() {
		return s.Login(ctx, in, p)
	}
	p.Tell("The person is asked to sign in on the itda page in their browser.")
	return s.Page.SignIn(ctx, in.Site, in.Account)
}

func (s *server) loginDesc() string {
	if s.Page != nil {
		return "Ask the person to sign in to a site, on a page in their browser. You never see the key or the password."
	}
	return "Open a browser window in which the person signs in to a site by hand. You never see the password or the session."
}
