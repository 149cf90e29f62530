package policy

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/spec"
)

// WhyNeverARead returns why a person may not allow op as a read, or "" if they
// may. Their word covers one GET, so no input may be able to turn it into another.
func WhyNeverARead(op *spec.Operation) string {
	switch {
	case op.AnyPage != "":
		return "it reaches any page of the site"
	case op.Method != http.MethodGet || op.Form != nil || op.Current != nil:
		return "only a plain GET can be allowed"
	case slices.ContainsFunc(op.Preflight, func(step spec.Step) bool { return step.Path != "" }):
		return "it opens other pages first"
	}
	if input := routingInput(op); input != "" {
		return "its input " + input + " can choose the route"
	}
	return ""
}

// routingInput returns an input of op that can choose what the site does, or "".
func routingInput(op *spec.Operation) string {
	for place, in := range op.Inputs() {
		f := field{key: in.WireName()}
		isPageNumber := in.Type == spec.Int && f.isRoute()
		switch {
		case in.Const != nil, isPageNumber:
		case f.key == spec.NoKey, f.isVerb(), f.isMode(), f.isRoute() && place != spec.InPath, gradeOf(f.name()) >= verb:
			return in.Name
		case place == spec.InPath && in.Type != spec.Int && (in.Slashes || standsForRoute(op, in.Name)):
			return in.Name
		}
	}
	return ""
}

// standsForRoute reports whether a path's input comes first, or right after an id.
func standsForRoute(op *spec.Operation, input string) bool {
	before, _, _ := strings.Cut(op.Path, "/{"+input+"}")
	previous := before[strings.LastIndexByte(before, '/')+1:]
	_, previousInput := op.Input(strings.Trim(previous, "{}"))
	followsID := previousInput != nil && (previousInput.Type == spec.Int || field{key: previousInput.Name}.isID())
	return before == "" || followsID || segment{text: previous}.isID()
}

// judgeAllowed judges a request of an allowed action by what its caller put in its path.
func (s subject) judgeAllowed(verdict Verdict) Verdict {
	verdict.Reason = "the person has allowed it as a read"
	c := s.command()
	c.excused = func(word string) bool { return strings.Contains(strings.ToLower(s.Route), word) }
	if word := c.wordIn(s.segments()); word != "" {
		verdict.Effect, verdict.Reason = types.Write, fmt.Sprintf("path has the change word %q", word)
	}
	return verdict
}
