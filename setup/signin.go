package setup

import (
	"context"

	"github.com/itda-go/itda/setup/internal/login"
	"github.com/itda-go/itda/setup/person"
	"github.com/itda-go/itda/types"
)

type (
	// A SignIn says how to sign an account in.
	SignIn = login.Options
	// Answers are what a person gives for a sign-in by password.
	Answers = login.Answers
	// SignedIn says what a sign-in stored.
	SignedIn = login.Result
)

// Login gets a credential from the person, tries it if the definition says how,
// and stores it. A credential that the site refuses replaces nothing.
func (m *Manager) Login(ctx context.Context, in SignIn, p person.Person) (*SignedIn, error) {
	result, err := login.Run(ctx, m.home, in, p)
	if e := types.AsError(err); e != nil && e.Code == types.AuthRequired {
		return nil, m.pointToGateway(ctx, in.Site, e, p)
	}
	return result, err
}
