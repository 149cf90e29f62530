package login

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/itda-go/itda/runtime/credential"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/remedy"
)

// typed takes a secret that the person already has.
func (s *signIn) typed(ctx context.Context) (string, error) {
	auth := s.id.Auth
	prompt := fmt.Sprintf("%s for %s/%s", auth.Secret(), s.name, s.id.Account)
	if hasScheme(auth) {
		prompt += fmt.Sprintf(", as %s:%s", cmp.Or(auth.UserLabel, "user"), cmp.Or(auth.PasswordLabel, "password"))
		s.recallUser(ctx)
		asksApart := s.User != "" || auth.UserLabel != ""
		if asksApart && !s.options.Piped {
			return s.byScheme(ctx)
		}
	}
	value, err := s.Read(ctx, prompt)
	if err != nil {
		return "", err
	}
	value = strings.TrimSpace(value)
	lacksUser := hasScheme(auth) && !strings.Contains(value, ":") && !credential.IsWholeHeader(value)
	switch {
	case value == "" || lacksUser && s.User == "":
		return "", types.Errorf(types.BadRequest, "no %s was given", prompt).
			Fix(`type it at the prompt, or pipe it in: echo "$KEY" | %s`, remedy.Login(s.name, s.id.Account).Command())
	case lacksUser:
		return s.tryScheme(ctx, s.User+":"+value)
	case hasScheme(auth):
		s.User = "" // what stands before the colon may be a key
		return s.tryScheme(ctx, value)
	case hasFlow(auth):
		return credential.GrantOf(value).Encode(), nil
	}
	return value, nil
}
