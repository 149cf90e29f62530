package contain

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"github.com/itda-go/itda/browser/internal/chrome"
	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/redact"
	"github.com/itda-go/itda/types/screen"
)

// This file says which of a page's requests get out. It is reads alone, unless a
// step of a watch has sealed the page or given it a password.

// permit takes in what a step lets out.
func (w *watch) permit(step *screen.Step) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.isSealed, w.byScript = w.isSealed || step.Seal, step.ByScript
	if step.Password != "" {
		w.password = step.Password
	}
}

// mayMakeRecord reports whether a button's script is moving the page to an address
// for a new record. w may be nil.
func (w *watch) mayMakeRecord(u *url.URL) bool {
	if w == nil {
		return false
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.byScript && screen.IsForNew(u.Path)
}

// letsOut judges a request other than for the page itself.
func (r *read) letsOut(p *proto.FetchRequestPaused, u *url.URL) bool {
	if r.watch == nil {
		return isRead(p)
	}
	isLetOut := r.takesPassword(p, u) || r.isUnhindered(p, u) && (isRead(p) || r.showsView(p, u))
	if !isLetOut && isCall(p.ResourceType) {
		r.holdBack(p)
	}
	return isLetOut
}

// holdBack notes a request of a watched page that was not let out, if all of it is known.
func (r *read) holdBack(p *proto.FetchRequestPaused) {
	if _, whole := chrome.PostData(p.Request); whole {
		r.watch.holdBack(r.entryOf(p))
	}
}

// showsView reports whether p is one that an application needs to show its data, though it is no plain read.
func (r *read) showsView(p *proto.FetchRequestPaused, u *url.URL) bool {
	req, whole := requestOf(p)
	isOwnCall := whole && isCall(p.ResourceType) && address.SameSite(u, r.url)
	return isOwnCall && (policy.IsQuery(req) || policy.RenewsSession(req))
}

// isUnhindered reports whether the steps so far leave room for a request, if it is a read.
func (r *read) isUnhindered(p *proto.FetchRequestPaused, u *url.URL) bool {
	w := r.watch
	if w == nil {
		return true
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	isGet := p.Request.Method == http.MethodGet
	switch {
	case w.isSealed: // a form may still need its code, or a token that it has fetched before
		isRepeated := isCall(p.ResourceType) && slices.Contains(w.answered, http.MethodGet+" "+p.Request.URL)
		// A form may save a query as its record's text, so the address must be one that has only been asked.
		isEndpoint := slices.Contains(w.answered, http.MethodPost+" "+p.Request.URL) || strings.HasSuffix(u.Path, "/graphql")
		return isGet && (isRepeated || isCode(p.ResourceType)) || isEndpoint && address.SameSite(u, r.url) && isOnlyGraphQL(p)
	case w.password != "":
		return (address.SameSite(u, r.url) || isCode(p.ResourceType)) && !holds(u.RawQuery, w.password)
	}
	return true
}

// isOnlyGraphQL reports whether p posts a GraphQL query, and nothing beside it.
func isOnlyGraphQL(p *proto.FetchRequestPaused) bool {
	data, _ := chrome.PostData(p.Request)
	parsed, _ := jsontree.Parse(data) // what is no JSON has no members
	body, _ := parsed.(jsontree.Object)
	isOther := func(m jsontree.Member) bool {
		return !slices.Contains([]string{"query", "variables", "operationName", "extensions"}, m.Key)
	}
	return p.Request.Method == http.MethodPost && body != nil && !slices.ContainsFunc(body, isOther) && isRead(p)
}

func isCode(kind proto.NetworkResourceType) bool {
	return kind == proto.NetworkResourceTypeScript || kind == proto.NetworkResourceTypeStylesheet
}

// takesPassword reports whether p is the one request that signs in, or the one after
// it that trades its answer for a session. A page that sends a digest of the password
// is known by its address.
func (r *read) takesPassword(p *proto.FetchRequestPaused, u *url.URL) bool {
	w := r.watch
	isDowngrade := r.url.Scheme == "https" && u.Scheme != "https"
	if w == nil || p.Request.Method != http.MethodPost || !address.SameSite(u, r.url) || isDowngrade {
		return false
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.password == "" || w.startedSession || holds(u.RawQuery, w.password) {
		return false
	}
	body, _ := chrome.PostData(p.Request)
	sent := string(body) + " " + chrome.Header(p.Request.Headers).Get("Authorization")
	if w.sentPassword {
		w.startedSession = strings.HasSuffix(u.Path, "/session") && !holds(sent, w.password)
		return w.startedSession
	}
	w.sentPassword = holds(sent, w.password) || address.IsSignIn(u)
	return w.sentPassword
}

// holds reports whether text has password in it, in any encoding.
func holds(text, password string) bool {
	var r redact.Redactor
	r.AddText(password)
	return r.Replace(text, "") != text
}
