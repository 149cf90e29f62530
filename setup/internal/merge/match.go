package merge

import (
	"cmp"
	"slices"

	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
)

// A request is what an action sends, taken apart for comparing.
type request struct {
	op        *spec.Operation
	signature string
	endpoint  string
	fields    []string          // by the site's names
	fixed     map[string]string // the values that choose what the address does
}

func requestsOf(s *spec.Spec) []request {
	requests := make([]request, len(s.Operations))
	for i := range s.Operations {
		op := &s.Operations[i]
		r := request{op: op, signature: draft.Signature(s, op), fixed: map[string]string{}}
		r.endpoint = op.AnyPage + draft.Endpoint(s, op)
		for place, in := range op.Inputs() {
			isFixed := in.Const != nil || in.Preset() != nil && route.IsRoutingKey(in.WireName())
			switch {
			case place == spec.InPath || in.FromStep():
			case isFixed:
				r.fixed[in.WireName()] = jsontree.Text(in.Preset())
			default:
				r.fields = append(r.fields, in.WireName())
			}
		}
		requests[i] = r
	}
	return requests
}

// sharedFields returns how much of the shorter list of fields is in the longer, from 0 to 1.
func sharedFields(a, b request) float64 {
	fewer := min(len(a.fields), len(b.fields))
	if fewer == 0 {
		return 1
	}
	shared := 0
	for _, name := range a.fields {
		if slices.Contains(b.fields, name) {
			shared++
		}
	}
	return float64(shared) / float64(fewer)
}

// sameForm is the share of fields from which two forms are versions of one.
const sameForm = 0.5

// isLike reports whether a and b are versions of one request.
func isLike(a, b request) bool {
	if a.signature == b.signature {
		return true
	}
	if a.endpoint != b.endpoint || draft.IsDelete(a.op) != draft.IsDelete(b.op) {
		return false
	}
	if goesElsewhere(a, b) || goesElsewhere(b, a) {
		return false
	}
	if ours, theirs := draft.PartOf(a.op), draft.PartOf(b.op); ours != "" && theirs != "" && ours != theirs {
		return false
	}
	if a.op.Form != nil && b.op.Form != nil && a.op.Form.Button != b.op.Form.Button {
		return false
	}
	hasBody := a.op.Body != nil || b.op.Body != nil
	sameLength := (len(a.fields) == 0) == (len(b.fields) == 0)
	return !hasBody || sameLength && sharedFields(a, b) >= sameForm
}

// goesElsewhere reports whether a's fixed values have the address do something else than b's.
func goesElsewhere(a, b request) bool {
	for key, value := range a.fixed {
		other, isFixed := b.fixed[key]
		fromPage := b.op.Form != nil // whose hidden fields are not written down
		if isFixed && other != value || !isFixed && route.IsRoutingKey(key) && !fromPage {
			return true
		}
	}
	return false
}

// The grades of evidence that a drafted action is an installed one, best last.
const (
	unrelated = iota
	sameName  // the site has moved it
	alike
	identical
)

// grade says how surely fresh is the installed action old.
func (mg *merge) grade(old, fresh request) int {
	name := old.op.Name
	switch {
	case old.signature == fresh.signature || mg.old.Sources.Sends[name] == fresh.signature:
		return identical
	case isLike(old, fresh):
		return alike
	case name != fresh.op.Name:
		return unrelated
	case mg.edited(name):
		return sameName
	}
	stillWorks := mg.resultOf(name).Status == types.OK && old.endpoint != fresh.endpoint
	if stillWorks || old.op.Effect != fresh.op.Effect || sharedFields(old, fresh) < sameForm {
		return unrelated
	}
	return sameName
}

// A match is a drafted action and the installed one that it may be, by their positions.
type match struct {
	old, fresh int
	grade      int
	likeness   float64
}

// pair returns, by a drafted action's name, the installed one that it is a version
// of. Each is taken once, by the likeliest.
func (mg *merge) pair(installed, drafted []request) map[string]*spec.Operation {
	near := map[string][]int{}
	for i, old := range installed {
		for _, key := range []string{old.endpoint, old.op.Name, mg.old.Sources.Sends[old.op.Name]} {
			near[key] = append(near[key], i)
		}
	}
	var matches []match
	for j, fresh := range drafted {
		for _, i := range slices.Concat(near[fresh.endpoint], near[fresh.op.Name], near[fresh.signature]) {
			if grade := mg.grade(installed[i], fresh); grade != unrelated {
				matches = append(matches, match{i, j, grade, likeness(installed[i], fresh)})
			}
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int {
		return cmp.Or(cmp.Compare(b.grade, a.grade), cmp.Compare(b.likeness, a.likeness))
	})
	twins, taken := map[string]*spec.Operation{}, map[int]bool{}
	for _, m := range matches {
		name := drafted[m.fresh].op.Name
		if twins[name] == nil && !taken[m.old] {
			twins[name], taken[m.old] = installed[m.old].op, true
		}
	}
	return twins
}

// likeness ranks the matches of one grade: by their fields, and then by their name.
func likeness(a, b request) float64 {
	const nameWeight = 0.01
	more := max(len(a.fields), len(b.fields), 1)
	score := sharedFields(a, b) * float64(min(len(a.fields), len(b.fields))+1) / float64(more+1)
	if a.op.Name == b.op.Name {
		score += nameWeight
	}
	return score
}
