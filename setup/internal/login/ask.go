package login

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/itda-go/itda/setup/internal/home"
	"github.com/itda-go/itda/setup/person"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/spec"
)

// A SecretReader gets one secret from the person, without showing it.
type SecretReader func(ctx context.Context, prompt string) (string, error)

// Answers are what a person gives for a sign-in by password.
type Answers struct {
	User   string
	Fields []spec.Pair  // for a form that asks for more, by each field's name or label
	Read   SecretReader // nil where no secret may be taken
}

// An attempt is one try at signing a person in.
type attempt struct {
	Answers
	home    *home.Home
	person  person.Person
	name    string      // the definition's name
	instead remedy.Step // the way to sign in by hand

	userLabel, passwordLabel string // what the site calls the two, if it has words of its own
}

// needUser makes sure that there is a user name.
func (a *attempt) needUser(ctx context.Context) (err error) {
	if t, canAsk := a.person.(person.Terminal); canAsk && a.User == "" {
		a.User, err = t.Ask(ctx, cmp.Or(a.userLabel, "User name")+" on "+a.name)
	}
	if a.User = strings.TrimSpace(a.User); a.User == "" && err == nil {
		return types.Errorf(types.BadRequest, "the sign-in to %s needs a user name", a.name).Fix("add --user <name>")
	}
	return err
}

// askPassword asks for the password, and says what becomes of it.
func (a *attempt) askPassword(ctx context.Context, fate string) (string, error) {
	whose := a.name
	if a.User != "" {
		whose = a.User + " on " + a.name
	}
	password, err := a.Read(ctx, fmt.Sprintf("%s for %s (%s)", cmp.Or(a.passwordLabel, "Password"), whose, fate))
	if err == nil && password == "" {
		return "", types.Errorf(types.BadRequest, "no password was given").
			Fix("type it at the prompt, or pipe it in as the first line")
	}
	return password, err
}

// cannot reports a sign-in that only a browser can make.
func (a *attempt) cannot(code types.Code, format string, args ...any) *types.Error {
	return types.Errorf(code, format, args...).Fix("sign in yourself, in a browser window: %s", a.instead)
}
