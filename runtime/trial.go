package runtime

import (
	"context"

	"github.com/itda-go/itda/runtime/vault"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/spec"
)

// A Trial is a read of a definition that need not be installed.
type Trial struct {
	Request            // its Action is the operation's name alone
	Spec    *spec.Spec // from policy.Load
	// Stage is the occasion. Only a check may pause a site or an account.
	Stage types.Stage
	// Secrets, by name, are used in place of stored ones; they get their renewals.
	Secrets map[string]vault.Secret
	// PublicOnly refuses private addresses, for a draft made from a public page.
	PublicOnly bool
}

// Try takes a read down the same road as [Runtime.Call]. It never sends a
// change, asks for an approval or saves a file.
func (p *Parts) Try(ctx context.Context, t Trial) (*Result, error) {
	op := t.Spec.Operation(t.Action)
	if op == nil || t.Stage == types.StageCall {
		return nil, types.Errorf(types.BadRequest, "cannot try %q", t.Action).
			Fix("name a read of the definition, and a stage other than call")
	}
	c := &call{
		Parts:      p,
		req:        t.Request,
		spec:       t.Spec,
		op:         op,
		stage:      t.Stage,
		unsaved:    t.Secrets,
		publicOnly: t.PublicOnly,
	}
	return c.run(ctx)
}
