package setup

import (
	"context"
	"fmt"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/setup/internal/login"
	"github.com/itda-go/itda/setup/person"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/spec"
)

func (s *signIn) byForm(ctx context.Context) (string, error) {
	if t, ok := s.person.(person.Terminal); ok && s.User == "" && s.auth.Login.User != "" {
		var err error
		if s.User, err = t.Ask(ctx, "User name on "+s.Site); err != nil {
			return "", err
		}
	}
	if s.User == "" && s.auth.Login.User != "" {
		return "", types.Errorf(types.BadRequest, "the sign-in form of %s needs a user name", s.Site).Fix("add --user <name>")
	}
	page, err := s.formPage()
	if err != nil {
		return "", err
	}
	form, err := login.Find(ctx, s.home.Parts, *page, s.auth.Login)
	if err != nil {
		return "", err
	}
	queryKey := ""
	if kind, key := s.auth.Source(); kind == "query" {
		queryKey = key
	}
	outcome, err := submit(ctx, form, s.User, s.Site, queryKey, s.Read)
	if err != nil {
		return "", err
	}
	return outcome.Encode(), nil
}

// formPage returns the request for the page that login.path names.
func (s *signIn) formPage() (*net.Request, error) {
	op := &spec.Operation{}
	if base, scope := s.spec.Site.BaseURL, s.spec.ScopeOf(s.auth); !sameOrigin(base, scope) {
		u, _ := address.Parse(scope) // the definition was validated
		op.BaseURL = address.Origin(u)
	}
	page, err := s.spec.RenderStep(spec.Values{Op: op}, spec.Step{Path: s.auth.Login.Path})
	if err != nil {
		return nil, err
	}
	return &net.Request{URL: page.URL, Header: page.Header, Name: s.Site, Interval: s.spec.Defaults.Interval, Timeout: s.spec.Defaults.Timeout}, nil
}

func sameOrigin(a, b string) bool {
	first, err := address.Parse(a)
	second, otherErr := address.Parse(b)
	return err == nil && otherErr == nil && address.SameOrigin(first, second)
}

// submit asks for the password and sends the form.
func submit(ctx context.Context, form *login.Form, user, site, queryKey string, read SecretReader) (*login.Outcome, error) {
	password, err := read(ctx, fmt.Sprintf("Password for %s on %s (sent once to the form at %s, never saved)", user, site, form.Page.Host))
	if err != nil {
		return nil, err
	}
	if password == "" {
		return nil, types.Errorf(types.BadRequest, "no password was given").Fix("type it at the prompt, or pipe it in as the first line")
	}
	return form.Submit(ctx, user, password, queryKey)
}
