package openapi

import (
	"strings"

	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/redact"
	"github.com/itda-go/itda/types/spec"
)

// bodyInput is [action.input] for a property of the body, where a required key of
// the caller's own is filled from the vault.
func (a *action) bodyInput(wire string, s *schema, required, isJSON bool) (spec.Input, bool) {
	if !required || !redact.IsAccessKeyName(wire) || s.kind != "string" && s.kind != "" {
		return a.input(wire, s, "", required, isJSON)
	}
	in := a.names.Input(wire)
	in.Const = jsontree.String("{{" + spec.SecretPrefix + in.Name + "}}")
	return in, true
}

// addBodyAuths gives each key in the action's body its auth entry.
func (a *action) addBodyAuths() {
	for _, in := range a.op.Inputs() {
		key := in.SecretKey()
		if key == "" || a.draft.Spec.BodyAuth(key) != nil {
			continue
		}
		name := draft.ID(strings.ReplaceAll(key, "_", " "))
		auth := spec.Auth{
			Name:      name,
			Kind:      spec.AuthBody,
			Key:       key,
			ValueFrom: "store:" + a.draft.Spec.Site.Name + "/" + name,
		}
		if !address.SameOrigin(a.server, a.base) {
			auth.Origin = address.Origin(a.server)
		}
		a.draft.AddAuth(auth)
		a.draft.Notef("Some changes send %s in their body: give it when you sign in, as the secret called %s.",
			key, a.draft.Spec.BodyAuth(key).Secret())
	}
}
