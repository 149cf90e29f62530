package openapi

import (
	"cmp"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/redact"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/yamltree"
)

// The kinds of credential, from the one that a person is likeliest to have and
// itda best able to keep.
const (
	rankKey = iota
	rankOAuth
	rankBasic
	rankOddHeader // perhaps no credential at all, such as a user to act as
	rankCookie
	rankQuery
)

// A scheme is a security scheme that itda can use.
type scheme struct {
	id   string
	auth spec.Auth
	rank int
	note string
}

func bySuitability(a, b *scheme) int { return a.rank - b.rank }

type security struct {
	schemes map[string]*scheme
	// assumed is set when the document has schemes and applies them to nothing.
	assumed *scheme
}

func (r *drafter) readSecurity() {
	r.security.schemes = map[string]*scheme{}
	var usable []*scheme
	for id, n := range entries(cmp.Or(r.get(r.get(r.root, "components"), "securitySchemes"), r.get(r.root, "securityDefinitions"))) {
		var written openapi3.SecurityScheme
		if r.decode(n, "scheme", &written) != nil {
			continue
		}
		if s := translateScheme(id, &written); s != nil {
			r.security.schemes[id], usable = s, append(usable, s)
		}
	}
	applied := len(items(r.get(r.root, "security"))) > 0
	for _, item := range entries(r.get(r.root, "paths")) {
		for _, operation := range entries(item) {
			applied = applied || len(items(r.get(operation, "security"))) > 0
		}
	}
	if usable != nil && !applied {
		r.security.assumed = slices.MinFunc(usable, bySuitability)
	}
}

func translateScheme(id string, w *openapi3.SecurityScheme) *scheme {
	s := &scheme{id: id, auth: spec.Auth{Name: "key", Kind: spec.AuthHeader, Header: "Authorization", Prefix: "Bearer "}}
	switch kind := strings.ToLower(strings.TrimSpace(w.Type + " " + cmp.Or(w.In, w.Scheme))); {
	case strings.HasPrefix(kind, "oauth2") || strings.HasPrefix(kind, "openidconnect"):
		s.rank, s.note = rankOAuth, "The API signs in with OAuth, which itda does not run: get an access token from the site, and give it when you sign in."
	case kind == "basic" || kind == "http basic":
		s.rank, s.auth.Name, s.auth.Prefix, s.auth.Scheme = rankBasic, "basic", "", "basic"
		s.note = "The API takes a user name and a password: give them as user:password when you sign in."
	case strings.EqualFold(w.Type, "http") && slices.Contains([]string{"digest", "negotiate", "ntlm"}, strings.ToLower(w.Scheme)):
		return nil
	case strings.EqualFold(w.Type, "http"):
		if !strings.EqualFold(cmp.Or(w.Scheme, "bearer"), "bearer") {
			s.auth.Prefix = w.Scheme + " "
		}
	case w.Name == "":
		return nil
	case kind == "apikey header":
		s.auth.Header, s.auth.Prefix = w.Name, prefixOf(w.Name, id+"\n"+w.Description)
		if !redact.IsTokenHeader(w.Name) {
			s.rank = rankOddHeader
		}
	case kind == "apikey cookie":
		s.rank, s.auth = rankCookie, spec.Auth{Name: "session", Kind: spec.AuthBrowser, ValueFrom: "cookie:" + w.Name}
	case kind == "apikey query":
		s.rank, s.auth = rankQuery, spec.Auth{Name: "key", Kind: spec.AuthBrowser, ValueFrom: "query:" + w.Name}
		s.note = "The API takes its key in the address, where logs can see it: give it when you sign in, as the secret called session."
	default:
		return nil
	}
	return s
}

var prefixInProse = sync.OnceValue(func() *regexp.Regexp {
	const word, quote = `([A-Za-z][\w-]*)`, "[\"'`]"
	return regexp.MustCompile(`(?i)(?:prefix|prepend|preced)\w*(?: \w+){0,4}:? ` + quote + word + ` ?` + quote +
		`|` + quote + word + ` ?` + quote + `,? (?:followed by|prefix)` +
		`|(?:authorization: ?|format:? |` + quote + `)` + word + ` (?:[<{\[$]|&lt;|your[_-]|xxx)` +
		`|authorization: (token|apikey|key) \w|(bearer)`)
})

// prefixOf finds the word that goes ahead of a key, which only prose can state.
func prefixOf(header, prose string) string {
	found := prefixInProse().FindStringSubmatch(prose)
	if found == nil || !strings.EqualFold(header, "Authorization") {
		return ""
	}
	word := cmp.Or(found[1:]...)
	if strings.EqualFold(word, "bearer") {
		word = "Bearer"
	}
	return word + " "
}

// chooseScheme settles how a signs in. A requirement that a read only inherits
// is optional, since many servers state one for all and answer reads without it.
func (a *action) chooseScheme() {
	own := a.get(a.endpoint.operation, "security")
	requirements := items(cmp.Or(own, a.get(a.root, "security")))
	if own == nil && a.security.assumed != nil {
		a.scheme, a.anonymous = a.security.assumed, true
	}
	a.anonymous = a.anonymous || own == nil && a.endpoint.isRead()
	var best []*scheme
	for _, requirement := range requirements {
		a.anonymous = a.anonymous || len(requirement.Keys) == 0
		if all := a.schemesOf(requirement); all != nil && (best == nil || cmp.Or(len(all)-len(best), bySuitability(all[0], best[0])) < 0) {
			best = all
		}
	}
	if best == nil {
		if slices.ContainsFunc(requirements, func(n *yamltree.Node) bool { return len(n.Keys) > 0 }) {
			a.draft.Notef("The API signs in by a scheme that is not described or that itda cannot use; add an auth entry by hand.")
		}
		return
	}
	a.scheme = best[0]
	for _, other := range best[1:] {
		if other.auth.Kind == spec.AuthHeader && !redact.IsCredentialName(other.auth.Header) && other.rank == rankOddHeader {
			in := a.names.Input(other.auth.Header)
			in.Required = true
			a.op.HeaderParams = append(a.op.HeaderParams, in)
		} else if !reflect.DeepEqual(other.auth, a.scheme.auth) {
			a.draft.Notef("The API asks for %s together with %s, and an action sends only the first.", a.scheme.id, other.id)
		}
	}
}

// schemesOf returns the usable schemes that one requirement names, best first.
func (a *action) schemesOf(requirement *yamltree.Node) []*scheme {
	var all []*scheme
	for id := range entries(requirement) {
		if s := a.security.schemes[id]; s != nil {
			all = append(all, s)
		}
	}
	slices.SortStableFunc(all, bySuitability)
	return all
}

// signIn gives the action its auth entry.
func (a *action) signIn() {
	if a.scheme == nil {
		return
	}
	auth := a.scheme.auth
	if auth.Optional = a.anonymous; auth.Optional {
		auth.Name = "optional-" + auth.Name
	}
	if !address.SameOrigin(a.server, a.base) {
		auth.Origin = address.Origin(a.server)
	}
	if a.op.Auth = a.draft.AddAuth(auth); a.scheme.note != "" {
		a.draft.Notef("%s", a.scheme.note)
	}
}
