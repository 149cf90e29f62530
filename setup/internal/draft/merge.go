package draft

import (
	"cmp"
	"slices"
	"strings"

	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/spec"
)

// StoredKey is the name under which a site's first key or token is stored.
const StoredKey = "api-key"

// AddAuth adds a way to sign in, unless the draft has it, and returns its name.
// A key or token without ValueFrom gets a stored key of its own.
func (d *Draft) AddAuth(a spec.Auth) string {
	stored := a.IsStored()
	key, taken, keys := a.Secret(), names{}, names{}
	if a.ValueFrom == "" {
		key = StoredKey
	}
	for i := range d.Spec.Auth {
		known := &d.Spec.Auth[i]
		taken.claim(known.Name)
		keys[known.Secret()] = 1
		if !sendsAlike(known, &a) {
			continue
		}
		if known.Optional == a.Optional {
			known.ValueFrom, known.Login = cmp.Or(known.ValueFrom, a.ValueFrom), cmp.Or(known.Login, a.Login)
			return known.Name
		}
		if stored { // one credential, needed by some actions and optional for others
			a.ValueFrom, stored = known.ValueFrom, false
		}
	}
	if a.Name = taken.claim(cmp.Or(ID(a.Name), "key")); stored {
		a.ValueFrom = "store:" + d.Spec.Site.Name + "/" + keys.claim(key)
	}
	d.Spec.Auth = append(d.Spec.Auth, a)
	return a.Name
}

// sendsAlike reports whether one secret would serve both a and b.
func sendsAlike(a, b *spec.Auth) bool {
	samePlace := strings.EqualFold(a.Header, b.Header) && a.Key == b.Key && a.Origin == b.Origin
	sameForm := a.Prefix == b.Prefix && a.Scheme == b.Scheme
	sameProvider := a.Flow == b.Flow && a.TokenURL == b.TokenURL
	return a.Kind == b.Kind && samePlace && sameForm && sameProvider
}

// AddModel adds a model, unless the draft has it, and returns its name.
func (d *Draft) AddModel(m spec.Model) string {
	taken := names{}
	for _, known := range d.Spec.Models {
		if slices.Equal(known.Fields, m.Fields) {
			return known.Name
		}
		taken.claim(known.Name)
	}
	m.Name = taken.claim(cmp.Or(ID(m.Name), "item"))
	d.Spec.Models = append(d.Spec.Models, m)
	return m.Name
}

// Merge adds other's actions that d lacks, with their models and ways to sign
// in, and other's header and notes. Each keeps the address it had in other.
func (d *Draft) Merge(other *Draft) {
	for _, line := range other.Header {
		if !slices.Contains(d.Header, line) {
			d.Header = append(d.Header, line)
		}
	}
	for _, note := range other.Notes {
		d.Notef("%s", note)
	}
	auths, models, actions := map[string]string{}, map[string]string{}, map[string]string{}
	for _, a := range other.Spec.Auth {
		a.Origin = d.foreignOrigin(other.Spec.ScopeOf(&a), a.Kind)
		a.Verify = ""
		auths[a.Name] = d.AddAuth(a)
	}
	for _, m := range other.Spec.Models {
		models[m.Name] = d.AddModel(m)
	}
	first, own := len(d.Spec.Operations), &spec.Spec{Operations: d.Spec.Operations}
	for _, op := range other.Spec.Operations {
		op.Auth, op.Model, op.Preflight = auths[op.Auth], models[op.Model], slices.Clone(op.Preflight)
		d.Place(&op, other.Spec.BaseOf(&op))
		before := len(d.Spec.Operations)
		actions[op.Name] = d.insert(op, func(op *spec.Operation) { op.Name = NameBeside(own, op) })
		if isNew := len(d.Spec.Operations) > before; isNew && slices.Contains(other.Deletes, op.Name) {
			d.Deletes = append(d.Deletes, actions[op.Name])
		}
	}
	for i := first; i < len(d.Spec.Operations); i++ {
		d.Spec.Operations[i].RenameReads(actions)
	}
	for _, a := range other.Spec.Auth {
		if read := d.Spec.Operation(actions[a.Verify]); read != nil && read.Auth == auths[a.Name] && a.HasSecret() {
			ours := d.Spec.AuthOf(read)
			ours.Verify = cmp.Or(ours.Verify, read.Name)
		}
	}
}

// Place makes op, whose paths are relative to base, an action of d: it
// lengthens the paths if base lies under the site's address, and otherwise
// gives op a base_url of its own.
func (d *Draft) Place(op *spec.Operation, base string) {
	prefix, under := strings.CutPrefix(base+"/", d.Spec.Site.BaseURL+"/")
	if op.BaseURL = base; !under {
		return
	}
	prefix = strings.TrimSuffix("/"+prefix, "/")
	op.BaseURL, op.Path = "", prefix+op.Path
	if op.Form != nil {
		op.Form = new(*op.Form)
		op.Form.Page = prefix + op.Form.Page
	}
	for i, step := range op.Preflight {
		if step.Path != "" {
			op.Preflight[i].Path = prefix + step.Path
		}
	}
}

// foreignOrigin returns the origin that a credential for scope must name in d,
// or "" if d's own scope covers it.
func (d *Draft) foreignOrigin(scope, kind string) string {
	theirs, err := address.Parse(scope)
	own := &spec.Auth{Kind: kind}
	ours, ourErr := address.Parse(d.Spec.ScopeOf(own))
	if err != nil || ourErr != nil || own.Reach(ours) == own.Reach(theirs) {
		return ""
	}
	return address.Origin(theirs)
}
