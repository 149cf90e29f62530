package draft

import (
	"path"
	"slices"
	"strings"

	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

var (
	verbs = map[string]string{
		"GET":     "get",
		"HEAD":    "check",
		"OPTIONS": "inspect",
		"POST":    "create",
		"PUT":     "update",
		"PATCH":   "update",
		"DELETE":  "delete",
	}
	readingVerbs  = strings.Fields("get list search find download export")
	changingVerbs = strings.Fields("archive assign attach check close copy mark merge move reopen restore retry run share star start sync write")
	routeFillers  = strings.Fields("ajax json wp index")
)

// NameOf names an action after its route: GET /api/notices/{id}/comments gives
// list-notice-comments if it answers with a list.
func NameOf(method, template string, isList bool) string {
	var nouns []string
	one := false // the route ends at one record
	for segment := range strings.SplitSeq(template, "/") {
		noun := ID(spec.PathLiterals(strings.TrimSuffix(segment, path.Ext(segment))))
		switch {
		case noun != "" && !slices.Contains(routeFillers, noun) && !route.IsPrefix(strings.ToLower(segment), ""):
			nouns, one = append(nouns, noun), false
		case strings.Contains(segment, "{") && nouns != nil && !one:
			nouns[len(nouns)-1], one = text.Singular(nouns[len(nouns)-1]), true
		}
	}
	if nouns == nil {
		nouns = []string{"item"}
	}
	nouns = slices.Compact(nouns[max(len(nouns)-3, 0):])
	verb, last := verbs[method], nouns[len(nouns)-1]
	switch lead, rest, _ := strings.Cut(last, "-"); {
	case !one && isVerb(lead, method) && rest != "" && !strings.HasPrefix(rest, "by-"): // /user/getUserInfo
		return last
	case !one && isVerb(lead, method): // /issues/7/confirm, /pets/findByTag
		verb, nouns[len(nouns)-1] = lead, rest
	case isList && (method == "GET" || method == "POST"):
		verb = "list"
	case method == "POST" && one:
		verb = "update"
	case method == "POST" && text.Singular(last) == last:
		verb = "post"
	case method == "POST":
		nouns[len(nouns)-1] = text.Singular(last)
	}
	return ID(verb + " " + strings.Join(nouns, " "))
}

// isVerb reports whether a route that ends in word says what its request does.
func isVerb(word, method string) bool {
	switch {
	case method != "GET" && method != "POST":
		return false
	case slices.Contains(readingVerbs, word):
		return true
	case method == "GET":
		return !policy.IsRead(&spec.Operation{Name: "get-" + word, Path: "/", Effect: types.Read})
	}
	return slices.Contains(changingVerbs, word) || !SaysRead(word+"-query")
}

// NameBeside returns the name for op in s, if s has an action of that name which
// goes another way to the same end: list-issues-by-page beside the API's list-issues.
func NameBeside(s *spec.Spec, op *spec.Operation) string {
	if known := s.Operation(op.Name); known != nil && wayOf(known) != wayOf(op) {
		return ID(op.Name + " by " + wayOf(op))
	}
	return op.Name
}

func wayOf(op *spec.Operation) string {
	switch {
	case op.Form != nil:
		return "form"
	case op.Format() == spec.FormatHTML:
		return "page"
	}
	return "api"
}
