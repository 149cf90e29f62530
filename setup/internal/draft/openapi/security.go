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
	"github.com/itda-go/itda/types/text"
	"github.com/itda-go/itda/types/yamltree"
)

// The kinds of credential, from the one that a person is likeliest to have and
// itda best able to keep.
const (
	rankKey = iota
	rankOAuth
	rankForeignToken // from a flow that itda cannot run
	rankBasic
	rankOddHeader // perhaps no credential at all, such as a user to act as
	rankQuery
	rankCookie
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
	inOrder []*scheme
	// assumed is set when the document has schemes and applies them to nothing.
	assumed *scheme
}

func (r *drafter) readSecurity() {
	r.security.schemes = map[string]*scheme{}
	for id, n := range entries(cmp.Or(r.get(r.get(r.root, "components"), "securitySchemes"), r.get(r.root, "securityDefinitions"))) {
		var written openapi3.SecurityScheme
		if r.decode(n, "scheme", &written) != nil {
			continue
		}
		if strings.EqualFold(written.Type, "mutualTLS") {
			r.draft.Notef("The API takes a client certificate: sign in with --cert.")
		}
		if s := cmp.Or(r.oauthScheme(id, n), translateScheme(id, &written)); s != nil {
			r.security.schemes[id] = s
			r.security.inOrder = append(r.security.inOrder, s)
		}
	}
	applied := len(items(r.get(r.root, "security"))) > 0
	for _, item := range entries(r.get(r.root, "paths")) {
		for _, operation := range entries(item) {
			applied = applied || len(items(r.get(operation, "security"))) > 0
		}
	}
	if r.security.inOrder != nil && !applied {
		r.security.assumed = slices.MinFunc(r.security.inOrder, bySuitability)
	}
}

func translateScheme(id string, w *openapi3.SecurityScheme) *scheme {
	s := &scheme{id: id, auth: spec.Auth{Name: "key", Kind: spec.AuthHeader, Header: "Authorization", Prefix: "Bearer "}}
	switch kind := strings.ToLower(strings.TrimSpace(w.Type + " " + cmp.Or(w.In, w.Scheme))); {
	case strings.HasPrefix(kind, "oauth2") || strings.HasPrefix(kind, "openidconnect"):
		s.rank = rankForeignToken
		s.note = "The API signs in with OAuth, and describes no flow that itda runs: " +
			"get an access token from the site, and give it when you sign in."
	case kind == "basic" || kind == "http basic" || kind == "http digest":
		name := strings.TrimPrefix(kind, "http ")
		s.rank, s.auth.Name, s.auth.Prefix, s.auth.Scheme = rankBasic, name, "", name
		s.note = "The API takes a user name and a password: sign in with --user."
	case kind == "http negotiate" || kind == "http ntlm":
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
		s.rank, s.auth = rankQuery, spec.Auth{Name: "key", Kind: spec.AuthQuery, Key: w.Name}
		s.note = "The API takes its key in the address, where logs can see it."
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
		if other.rank == rankOddHeader && !redact.IsCredentialName(other.auth.Header) {
			in := a.names.Input(other.auth.Header)
			in.Required = true
			a.op.HeaderParams = append(a.op.HeaderParams, in)
		} else if !reflect.DeepEqual(other.auth, a.scheme.auth) {
			a.draft.Notef("The API asks for %s together with %s, and an action sends only the first.",
				a.scheme.id, other.id)
		}
	}
}

// sends reports whether s, which may be nil, fills the parameter p.
func (s *scheme) sends(p *openapi3.Parameter) bool {
	switch {
	case s == nil:
		return false
	case p.In == "header":
		return strings.EqualFold(s.auth.Header, p.Name) || s.rank == rankOAuth && strings.EqualFold(p.Name, "Authorization")
	case p.In == "query":
		return s.auth.Key == p.Name
	}
	return s.auth.ValueFrom == p.In+":"+p.Name
}

// isKeyName reports whether a query parameter so named is the caller's own key.
// A bare "token" may as well be one from a link in an email.
func isKeyName(name string) bool {
	folded := text.Fold(name)
	return slices.ContainsFunc([]string{"apikey", "accesskey", "accesstoken", "apitoken", "authtoken"}, func(ending string) bool {
		return strings.HasSuffix(folded, ending)
	})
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
