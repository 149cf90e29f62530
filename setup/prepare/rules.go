package prepare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/setup/internal/draft/webpage"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

func isRead(op *spec.Operation) bool { return policy.ClassifyAction(op).Effect == types.Read }

func requestFor(def *spec.Spec, op *spec.Operation) request {
	return requestOf(op.Method, def.BaseOf(op), op.Path)
}

// judge returns the route that carries op, an operation of def, or why none does.
func (s *session) judge(def *spec.Spec, op *spec.Operation) (backing *endpoint, why string) {
	req := requestFor(def, op)
	if !slices.Contains(s.servers, req.origin) {
		return nil, fmt.Sprintf("%s is not a server that the site documented or answered from", req.origin)
	}
	routes := s.routesFor(req)
	if len(routes) == 0 {
		return nil, s.unknownRoute(req)
	}
	if why = cmp.Or(s.judgeSignIn(def, op, routes), s.judgeAnswer(op, req), s.judgeSteps(def, op)); why != "" {
		return nil, why
	}
	// A page may have the path that the docs give a route below their base.
	fits := func(r *endpoint) bool { return r.isDocumented() != (op.Format() == spec.FormatHTML) }
	return routes[max(slices.IndexFunc(routes, fits), 0)], ""
}

func (s *session) unknownRoute(req request) string {
	asked := req.method + " /" + strings.Join(req.parts, "/")
	var known []string
	for _, r := range s.routes {
		if r.isDocumented() {
			known = append(known, r.Method+" "+r.Path)
		}
	}
	return "its method and path are not a route in the docs, a description or a script, nor a path that itda read" + text.DidYouMean(asked, first(known, 500))
}

func (s *session) judgeSignIn(def *spec.Spec, op *spec.Operation, routes []*endpoint) string {
	demand := ""
	for _, r := range routes {
		demand = cmp.Or(demand, r.SignIn)
	}
	signedIn := slices.ContainsFunc(routes, func(r *endpoint) bool { return r.doc.SignedIn && !r.isDocumented() })
	answered := slices.ContainsFunc(routes, func(r *endpoint) bool { return r.source == fromRead })
	if req := requestFor(def, op); req.method != "GET" { // a change goes to a path that can be read
		req.method = "GET"
		signedIn = signedIn || slices.ContainsFunc(s.routesFor(req), func(r *endpoint) bool {
			return r.doc.SignedIn && r.source == fromRead
		})
	}
	switch auth := def.AuthOf(op); {
	case demand == signInUnusable && !signedIn && !answered:
		return "the description says that it needs a sign-in which itda cannot use"
	case auth == nil && demand != "" && !answered:
		return "the description says that it needs a sign-in, and it names no auth entry"
	case auth == nil:
	case !s.isOwnServer(def.ScopeOf(auth)), auth.TokenURL != "" && !s.isOwnServer(auth.TokenURL):
		return "its credential would go to a server that is neither the site's nor its API's"
	case auth.IsSession() && !signedIn:
		return "it signs in, and its path has not been read with the session; call session with step read and the path"
	}
	return ""
}

// isOwnServer reports whether an address is on the site or on a server of its
// API. A host that only serves its docs is neither.
func (s *session) isOwnServer(written string) bool {
	origin, _, _ := splitAddress(written)
	return siteOf(written) == s.site || slices.ContainsFunc(s.bases, func(b base) bool { return b.origin == origin }) ||
		slices.ContainsFunc(s.routes, func(r *endpoint) bool { return r.Server == origin && r.isDocumented() })
}

func (s *session) judgeAnswer(op *spec.Operation, req request) string {
	if !isRead(op) {
		return ""
	}
	kind := ""
	if doc := s.answerTo(req); doc != nil && len(op.RequiredInputs()) == len(op.Params) && op.Headers == nil {
		kind = doc.Kind
	}
	switch format := op.Format(); {
	case format != spec.FormatFile && (kind == kindFile || route.NamesFile(op.Path)) && format != spec.FormatText:
		return "it answers with a file, so it must declare format: file and its media_types"
	case webpage.ChecksTitleOnly(op), format == "" && kind == kindPage:
		return "it reads a page and has nothing to return; give it format: html with html.items and html.fields, or html.page"
	}
	return ""
}

// judgeSteps holds the other requests that op makes to the same rule as its own.
func (s *session) judgeSteps(def *spec.Spec, op *spec.Operation) string {
	var paths []string
	for _, step := range op.Preflight {
		paths = append(paths, step.Path)
	}
	if op.Pagination != nil {
		paths = append(paths, op.Pagination.First)
	}
	for _, p := range paths {
		if p != "" && len(s.routesFor(requestOf("GET", def.BaseOf(op), p))) == 0 {
			return "it also opens " + text.Line(p, 100) + ", which is not documented and which itda has not read"
		}
	}
	return ""
}

// onlyOpensHome reports whether ops do no more than open the home page.
func onlyOpensHome(def *spec.Spec, ops []spec.Operation) bool {
	return len(ops) > 0 && !slices.ContainsFunc(ops, func(op spec.Operation) bool {
		r := op.Response
		checks := op.Model != "" || r != nil && (r.HTML != nil || r.SSRJSON != "" || r.ExtractPointer != "" || r.RequiredPointers != nil)
		return checks || !isRead(&op) || len(requestFor(def, &op).parts) > 0 || op.Query != nil
	})
}
