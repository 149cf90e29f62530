package openapi

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/yamltree"
)

// maxScopes bounds what a draft asks for. Past it, the person had better choose.
const maxScopes = 30

// A flowName is what OpenAPI 3 and Swagger 2.0 call one flow.
type flowName struct{ flow, openAPI, swagger string }

// flowNames lists the flows, from the one that asks least of a person.
var flowNames = []flowName{
	{spec.FlowPassword, "password", "password"},
	{spec.FlowCode, "authorizationCode", "accessCode"},
	{spec.FlowDevice, "deviceAuthorization", ""},
	{spec.FlowClient, "clientCredentials", "application"},
}

// oauthScheme returns the scheme for the best flow of an oauth2 definition, or nil
// if it has none that itda can run.
func (r *drafter) oauthScheme(id string, n *yamltree.Node) *scheme {
	for _, name := range flowNames {
		written := r.get(r.get(n, "flows"), name.openAPI)
		if name.swagger != "" && textOf(r.get(n, "flow")) == name.swagger {
			written = n
		}
		auth := spec.Auth{
			Name:     "oauth",
			Kind:     spec.AuthOAuth,
			Flow:     name.flow,
			TokenURL: r.endpointAt(written, "tokenUrl"),
		}
		isWhole := auth.TokenURL != ""
		switch name.flow {
		case spec.FlowCode:
			auth.AuthorizeURL = r.endpointAt(written, "authorizationUrl")
			isWhole = isWhole && auth.AuthorizeURL != ""
		case spec.FlowDevice:
			auth.DeviceURL = r.endpointAt(written, "deviceAuthorizationUrl")
			isWhole = isWhole && auth.DeviceURL != ""
		}
		if isWhole {
			auth.Scopes = r.scopesFor(id)
			return &scheme{id: id, auth: auth, rank: rankOAuth, note: oauthNote(name.flow)}
		}
	}
	return nil
}

func oauthNote(flow string) string {
	if flow == spec.FlowPassword {
		return "The API gives tokens for a user name and a password: sign in with --user."
	}
	return "The API signs in with OAuth: register a client with the site, and sign in with its --client-id. " +
		"A token that you already have works too."
}

// endpointAt returns the provider's address under key, or "" if it is of no use.
func (r *drafter) endpointAt(flow *yamltree.Node, key string) string {
	written := strings.TrimSpace(textOf(r.get(flow, key)))
	u, err := url.Parse(written)
	if err != nil || written == "" || strings.Contains(written, "{") {
		return ""
	}
	if u.Host != "" && u.Host == r.documented.Host { // which the person may have pointed elsewhere
		u.Scheme, u.Host = r.base.Scheme, r.base.Host
	}
	u, err = address.Parse(r.base.JoinPath("/").ResolveReference(u).String())
	if err != nil || r.base.Scheme == "https" && u.Scheme != "https" {
		return ""
	}
	return u.String()
}

// scopesFor returns the scopes of the scheme called id that the wanted operations
// need. Where one accepts several sets, the first will do.
func (r *drafter) scopesFor(id string) []string {
	var scopes []string
	for path, item := range entries(r.get(r.root, "paths")) {
		for method, operation := range entries(item) {
			if !slices.Contains(methods, strings.ToLower(method)) || !r.wants(endpoint{path: path, operation: operation}) {
				continue
			}
			ways := items(cmp.Or(r.get(operation, "security"), r.get(r.root, "security")))
			if i := slices.IndexFunc(ways, func(way *yamltree.Node) bool { return r.get(way, id) != nil }); i >= 0 {
				for _, scope := range items(r.get(ways[i], id)) {
					scopes = append(scopes, scope.Text)
				}
			}
		}
	}
	slices.Sort(scopes)
	scopes = slices.DeleteFunc(slices.Compact(scopes), func(scope string) bool { return scope == "" })
	if len(scopes) > maxScopes {
		r.draft.Notef("The API has %d OAuth scopes, and none is asked for: add those that you need to the auth entry.",
			len(scopes))
		return nil
	}
	return scopes
}

// PasswordFlow returns the auth entry by which the document in data trades a user
// name and a password for a token, or nil.
func PasswordFlow(data []byte, source string, opts draft.Options) *spec.Auth {
	r, err := start(data, source, opts)
	if err != nil {
		return nil
	}
	for _, s := range r.security.inOrder {
		if s.auth.Flow == spec.FlowPassword {
			r.draft.AddAuth(s.auth)
			return &r.draft.Spec.Auth[0]
		}
	}
	return nil
}
