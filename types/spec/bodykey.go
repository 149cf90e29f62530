package spec

import (
	"strings"

	"github.com/itda-go/itda/types/jsontree"
)

// SecretPrefix starts the placeholder for the secret of an auth entry of kind body,
// by that entry's key: {{secret.access_token}}.
const SecretPrefix = "secret."

// SecretKey returns the key of the auth entry that fills in, or "" if none does.
func (in *Input) SecretKey() string {
	written, _ := in.Const.(jsontree.String)
	key, isSecret := strings.CutPrefix(string(written), "{{"+SecretPrefix)
	key, isWhole := strings.CutSuffix(key, "}}")
	if !isSecret || !isWhole {
		return ""
	}
	return key
}

// BodyAuth returns the auth entry of kind body that has key, or nil.
func (s *Spec) BodyAuth(key string) *Auth {
	return find(s.Auth, func(a *Auth) bool { return a.Kind == AuthBody && a.Key == key })
}

// AuthsOf returns every auth entry that op sends: its own, and those in its body.
func (s *Spec) AuthsOf(op *Operation) []*Auth {
	var all []*Auth
	if own := s.AuthOf(op); own != nil {
		all = append(all, own)
	}
	for _, in := range op.Inputs() {
		if key := in.SecretKey(); key != "" && s.BodyAuth(key) != nil {
			all = append(all, s.BodyAuth(key))
		}
	}
	return all
}
