package draft

import (
	"fmt"
	"slices"
	"strings"

	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/spec"
)

// Finish returns the definition's YAML, which passes [policy.Load], and leaves
// Spec as it was loaded. It fills in confirm, and drops each action that does
// not pass, with a note. With no action left it fails with [types.NoActions].
func (d *Draft) Finish() ([]byte, error) {
	if name := d.Spec.Site.Name; !spec.IsID(name) || name == "itda" {
		return nil, types.Errorf(types.BadRequest, "%q cannot be a site's name", name).
			Fix("choose another --name, of lower-case letters, digits and -, starting with a letter")
	}
	for len(d.Spec.Operations) > 0 {
		whole := *d
		whole.Spec = new(*d.Spec)
		whole.Spec.Operations = slices.Clone(d.Spec.Operations) // a confirm must not outlive a read that is dropped below
		whole.fillConfirm()
		whole.dropUnused()
		yaml := whole.Spec.YAML(d.Header...)
		if len(yaml) > spec.MaxBytes {
			return nil, types.Errorf(types.DataInvalid, "the draft is larger than the %d MiB that a definition may be", spec.MaxBytes>>20).
				Fix("choose some actions with --include")
		}
		loaded, err := policy.Load(yaml)
		if err == nil {
			d.Spec, d.actions = loaded, nil
			d.Deletes = without(d.Deletes, func(name string) bool { return loaded.Operation(name) == nil })
			return yaml, nil
		}
		if !d.dropFlawed(whole.Spec, types.AsError(err).Issues) {
			return nil, err
		}
	}
	return nil, d.nothingDrafted()
}

// dropUnused removes the models and keys that no action names. A sign-in form
// stays, for the pages behind it.
func (d *Draft) dropUnused() {
	auths, models := map[string]bool{}, map[string]bool{}
	for _, op := range d.Spec.Operations {
		auths[op.Auth], models[op.Model] = true, true
		for _, a := range d.Spec.AuthsOf(&op) {
			auths[a.Name] = true
		}
	}
	d.Spec.Auth = without(d.Spec.Auth, func(a spec.Auth) bool { return !auths[a.Name] && a.Login == nil })
	d.Spec.Models = without(d.Spec.Models, func(m spec.Model) bool { return !models[m.Name] })
}

// without returns a copy of list less the unwanted, and nil rather than an empty one.
func without[T any](list []T, unwanted func(T) bool) []T {
	return append([]T(nil), slices.DeleteFunc(slices.Clone(list), unwanted)...)
}

// dropFlawed removes the actions that the problems of written lie in, or that
// use an entry they lie in. It reports whether it removed any.
func (d *Draft) dropFlawed(written *spec.Spec, problems []types.Problem) bool {
	flaws := map[string]string{}
	for _, p := range slices.Backward(problems) {
		var i int
		if _, err := fmt.Sscanf(p.Field, "operations[%d]", &i); err == nil {
			_, field, _ := strings.Cut(p.Field, "].")
			flaws["action "+written.Operations[i].Name] = strings.TrimSpace(field + " " + p.Detail)
		} else if _, err := fmt.Sscanf(p.Field, "auth[%d]", &i); err == nil {
			flaws["auth "+written.Auth[i].Name] = "its sign-in cannot be used: " + p.Detail
		} else if rest, ok := strings.CutPrefix(p.Field, "models."); ok {
			name, _, _ := strings.Cut(rest, ".")
			flaws["model "+name] = "its model cannot be used: " + p.Detail
		}
	}
	before := len(d.Spec.Operations) + len(d.Spec.Auth)
	d.Spec.Auth = without(d.Spec.Auth, func(a spec.Auth) bool { return flaws["auth "+a.Name] != "" })
	d.Spec.Operations = without(d.Spec.Operations, func(op spec.Operation) bool {
		for _, key := range []string{"action " + op.Name, "auth " + op.Auth, "model " + op.Model} {
			if why := flaws[key]; why != "" {
				d.LeaveOut(op.Method+" "+op.Path, why)
				return true
			}
		}
		return false
	})
	return len(d.Spec.Operations)+len(d.Spec.Auth) < before
}

// NoMatch returns the error for an Include that keeps nothing.
func (o Options) NoMatch() error {
	return types.Errorf(types.NoActions, "no action that can be drafted matches --include %q", o.Include).
		Fix("give part of a path, a name or a tag, or leave --include out")
}

func (d *Draft) nothingDrafted() error {
	if d.options.Include != "" {
		return d.options.NoMatch()
	}
	message := strings.Join(append([]string{"nothing could be drafted."}, d.Notes[:min(len(d.Notes), 3)]...), " ")
	return types.Errorf(types.NoActions, "%s", strings.TrimSuffix(message, ".")).
		Fix("%s and use the site, or write the definition by hand", remedy.Record(""))
}
