package merge

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// align returns part's draft in the installed definition's terms: under its address,
// with its ways to sign in, and with its names for the requests and inputs that it
// already has. It leaves out what another source has given, and what is not wanted.
func (mg *merge) align(part *Part) *spec.Spec {
	drafted := mg.place(part.Spec)
	var own, others []request
	for _, r := range requestsOf(mg.merged) {
		if mg.now[r.op.Name] != "" && part.From == mg.old.Sources.Of(r.op.Name) {
			own = append(own, r)
		} else {
			others = append(others, r)
		}
	}
	requests := requestsOf(drafted)
	twins := mg.pair(own, requests)
	names := newNamer(mg, drafted)
	likes := map[string]*spec.Operation{} // by a drafted action's name, another source's version of it
	var unwanted []string
	for _, fresh := range requests {
		name := fresh.op.Name
		like := slices.IndexFunc(others, func(other request) bool { return isLike(other, fresh) })
		deleted := mg.deletedAs(fresh)
		isAskedFor := mg.onlyAdds && part.Sources != nil && part.Sources.Include != ""
		switch twin := twins[name]; {
		case twin != nil:
			names.renamed[name] = twin.Name
			drafted.RenameInputs(name, inputNames(twin, fresh.op))
		case like >= 0:
			likes[name] = others[like].op
		case deleted != "" && isAskedFor:
			names.renamed[name] = deleted
		case deleted != "" || slices.Contains(part.Deletes, name):
			unwanted = append(unwanted, name)
		default:
			names.claim(name)
		}
	}
	drafted = drafted.Without(unwanted...)
	mg.settleNeeds(drafted, likes, names)
	drafted.Operations = slices.DeleteFunc(drafted.Operations, func(op spec.Operation) bool { return likes[op.Name] != nil })
	for i := range drafted.Operations {
		op := &drafted.Operations[i]
		op.Name, op.Desc = names.renamed[op.Name], names.reword(op.Desc)
		op.RenameReads(names.renamed)
	}
	for i, a := range drafted.Auth {
		drafted.Auth[i].Verify = names.renamed[a.Verify]
	}
	return drafted
}

// settleNeeds sees to the reads in likes that other actions of drafted rest on. Such
// an action points into the read's answer, or says to take an id from it, so it can use
// the installed version only if that answers alike. Otherwise the read leaves likes,
// and is added too.
func (mg *merge) settleNeeds(drafted *spec.Spec, likes map[string]*spec.Operation, names *namer) {
	for _, op := range slices.Clone(drafted.Operations) {
		if likes[op.Name] != nil {
			continue
		}
		for _, needed := range append(op.Needs(), actionName().FindAllString(op.Desc, -1)...) {
			installed, fresh := likes[needed], drafted.Operation(needed)
			switch {
			case installed == nil || names.renamed[needed] != "":
			case mg.canStandFor(installed, drafted, fresh):
				names.renamed[needed] = installed.Name
				drafted.RenameInputs(needed, inputNames(installed, fresh))
			default:
				delete(likes, needed)
				names.claim(needed)
			}
		}
	}
}

// canStandFor reports whether installed takes all that fresh takes, and answers as it does.
func (mg *merge) canStandFor(installed *spec.Operation, drafted *spec.Spec, fresh *spec.Operation) bool {
	keys := differences(mg.merged, installed, drafted, fresh)
	sameAnswer := !slices.Contains(keys, "model") && !slices.Contains(keys, "response")
	return sameAnswer && !slices.Contains(keys, "query") && len(installed.Params) == len(fresh.Params)
}

// A namer gives the actions of a draft their names in the merged definition.
type namer struct {
	renamed            map[string]string // by their names in the draft
	taken              map[string]bool
	drafted, installed *spec.Spec
}

func newNamer(mg *merge, drafted *spec.Spec) *namer {
	n := &namer{renamed: map[string]string{}, taken: map[string]bool{}, drafted: drafted, installed: mg.merged}
	for _, name := range slices.Concat(mg.merged.OperationNames(), mg.deleted) {
		n.taken[name] = true
	}
	return n
}

// actionName matches what may be the name of an action in a description.
var actionName = text.Pattern(`[a-z][a-z0-9]*(?:-[a-z0-9]+)+`)

// reword has a description call the draft's actions by their new names.
func (n *namer) reword(desc string) string {
	return actionName().ReplaceAllStringFunc(desc, func(name string) string { return cmp.Or(n.renamed[name], name) })
}

// claim lets a new action keep its name. If that is taken, it gets one that says how
// it differs, or else a number.
func (n *namer) claim(name string) {
	free := draft.NameBeside(n.installed, n.drafted.Operation(name))
	for i := 2; n.taken[free] || free != name && n.drafted.Operation(free) != nil; i++ {
		free = name + "-" + strconv.Itoa(i)
	}
	n.taken[free], n.renamed[name] = true, free
}

// place returns a copy of a fresh draft under the installed site's address.
func (mg *merge) place(fresh *spec.Spec) *spec.Spec {
	old := mg.merged
	placed := &draft.Draft{Spec: &spec.Spec{Site: old.Site, Auth: slices.Clone(old.Auth), Models: fresh.Models}}
	auths := map[string]string{}
	for _, a := range fresh.Auth {
		isInstalled := slices.ContainsFunc(old.Auth, func(have spec.Auth) bool {
			return have.Name == a.Name && (!mg.onlyAdds || have.Kind == a.Kind && have.Header == a.Header)
		})
		if isInstalled {
			continue
		}
		if scope := originOf(fresh.ScopeOf(&a)); scope != originOf(old.ScopeOf(&a)) {
			a.Origin = scope
		}
		auths[a.Name] = placed.AddAuth(a)
	}
	for _, op := range fresh.Operations {
		op.Auth, op.Preflight = cmp.Or(auths[op.Auth], op.Auth), slices.Clone(op.Preflight)
		placed.Place(&op, fresh.BaseOf(&op))
		placed.Spec.Operations = append(placed.Spec.Operations, op)
	}
	return placed.Spec
}

func originOf(written string) string {
	u, _ := address.Parse(written) // the definition was validated
	return address.Origin(u)
}

// deletedAs returns the name under which the person once deleted an action, or "".
func (mg *merge) deletedAs(fresh request) string {
	from := mg.old.Sources
	for _, name := range mg.deleted {
		sent, isKnown := from.Sends[name] // itda 0.1.0 kept only the names
		if sent == fresh.signature || name == fresh.op.Name && (!isKnown || !mg.onlyAdds) {
			return name
		}
	}
	return ""
}

// inputNames returns the names that the inputs of fresh must take for calls of old to go on working.
func inputNames(old, fresh *spec.Operation) map[string]string {
	names := map[string]string{}
	was, is := spec.PathPlaceholders(old.Path), spec.PathPlaceholders(fresh.Path)
	if len(was) == len(is) {
		for i := range is {
			names[is[i]] = was[i]
		}
	}
	for place, in := range fresh.Inputs() {
		if before := counterpart(old, place, in); before != nil && names[in.Name] == "" && !isGiven(names, before.Name) {
			names[in.Name] = before.Name
		}
	}
	// A new input gives way to an old one of the same name.
	for _, in := range fresh.Inputs() {
		if names[in.Name] == "" && isGiven(names, in.Name) {
			names[in.Name] = spec.InputName(in.Name, func(name string) bool {
				_, other := fresh.Input(name)
				return other != nil || isGiven(names, name)
			})
		}
	}
	maps.DeleteFunc(names, func(from, to string) bool { return from == to })
	return names
}

func isGiven(names map[string]string, name string) bool {
	return slices.Contains(slices.Collect(maps.Values(names)), name)
}

// counterpart returns the input of op that the site takes for in, or nil.
func counterpart(op *spec.Operation, place spec.Place, in *spec.Input) *spec.Input {
	for other, candidate := range op.Inputs() {
		if other.Section() == place.Section() && candidate.WireName() == in.WireName() {
			return candidate
		}
	}
	return nil
}

// keepCalls has the read fresh take all that old took: a query key that the new
// draft did not meet, and the default of one that it would require.
func keepCalls(old *spec.Operation, fresh spec.Operation) spec.Operation {
	if !policy.IsRead(&fresh) {
		return fresh
	}
	fresh.Query = slices.Clone(fresh.Query)
	for _, was := range old.Query {
		if was.Const != nil || was.FromStep() {
			continue
		}
		_, namesake := fresh.Input(was.Name)
		switch is := counterpart(&fresh, spec.InQuery, &was); {
		case is == nil && namesake == nil && !was.Required && was.Default == nil:
			fresh.Query = append(fresh.Query, was)
		case is != nil && is.Const != nil:
			is.Const, is.Default = nil, is.Const
		case is != nil && is.Required && was.Default != nil:
			is.Required, is.Default = false, was.Default
		}
	}
	return fresh
}

// lostInputs names the inputs of old that a caller can no longer give to fresh.
func lostInputs(old, fresh *spec.Operation) []string {
	var lost []string
	for _, in := range old.CallerInputs() {
		if _, kept := fresh.Input(in.Name); kept == nil {
			lost = append(lost, in.Name)
		}
	}
	return lost
}
