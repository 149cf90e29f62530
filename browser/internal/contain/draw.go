package contain

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/types/address"
)

const (
	// A page that does not pass is given up after stillLimit without a change,
	// which outlasts a challenge's five-second timer, or after drawLimit in all.
	stillLimit = 6 * time.Second
	drawLimit  = 20 * time.Second
)

// snapshot waits until the document has been still for a time, or has kept changing
// for half a second more. It gives the address, a line break and an element's markup.
const snapshot = `new Promise(done => {
	let still = setTimeout(done, %[1]d);
	const watcher = new MutationObserver(() => { clearTimeout(still); still = setTimeout(done, %[1]d) });
	watcher.observe(document, {subtree: true, childList: true, characterData: true});
	setTimeout(() => { watcher.disconnect(); done() }, %[1]d + 500);
}).then(() => location.href + "\n" + (document.compatMode == "CSS1Compat" ? "<!doctype html>" : "") +
	(%[2]s).outerHTML.slice(0, %[3]d).toWellFormed())`

// How long a page must be still, in milliseconds. No check can tell that a form
// lacks a value which a timer is about to fill in, so that waits longer.
const pageStillness, formStillness = 30, 400

//go:embed forms.js
var withFormValues string

func (r *read) snapshot() (string, error) {
	if r.req.DrawsForms {
		return r.evaluate(fmt.Sprintf(snapshot, formStillness, withFormValues, MaxAnswer+1))
	}
	return r.evaluate(fmt.Sprintf(snapshot, pageStillness, "document.documentElement", MaxAnswer+1))
}

// draw offers the page each time it settles on something new, and ends the read
// when one is taken or no more is to be expected.
func (r *read) draw() {
	var last *net.Response
	began := time.Now()
	changed, pause := began, 5*time.Millisecond
	for r.ctx.Err() == nil {
		time.Sleep(pause)
		page := r.settled()
		if page != nil && (last == nil || last.Status != page.Status || !bytes.Equal(last.Body, page.Body)) {
			last, changed = page, time.Now()
			if r.conclude(page) {
				return
			}
			pause = 50 * time.Millisecond
		}
		if busy, _, _ := r.activity.state(); busy {
			changed = time.Now()
		}
		if last != nil && (time.Since(changed) > stillLimit || time.Since(began) > drawLimit) {
			r.end(last, nil)
		}
	}
}

// conclude ends the read with page if that is all there is to get.
func (r *read) conclude(page *net.Response) bool {
	switch {
	case len(page.Body) > MaxAnswer:
		r.end(nil, r.tooLarge())
	case r.leaves(page.URL): // an application's router has moved to its sign-in
		r.end(r.redirect(page.URL), nil)
	case r.rules.Ready(page) || !r.mayChange():
		r.end(page, nil)
	default:
		return false
	}
	return true
}

// settled returns the page as drawn, or nil while it waits for something.
func (r *read) settled() *net.Response {
	busy, overdue, before := r.activity.state()
	document := r.lastDocument()
	if document == nil || busy && !overdue {
		return nil
	}
	drawn, err := r.snapshot()
	href, markup, _ := strings.Cut(drawn, "\n")
	if _, overdue, after := r.activity.state(); err != nil || document != r.lastDocument() || after != before && !overdue {
		return nil
	}
	at, err := address.Parse(href)
	if err != nil {
		if !busy { // a script has left for an address that is not the web's
			r.end(document, nil)
		}
		return nil
	}
	header := document.Header.Clone()
	header.Set("Content-Type", "text/html; charset=utf-8")
	return &net.Response{Status: document.Status, Header: header, Body: []byte(markup), URL: r.shown(at)}
}

func (r *read) lastDocument() *net.Response {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.document
}

// mayChange reports whether the page has anything that could draw more.
func (r *read) mayChange() bool {
	document := r.lastDocument()
	if document == nil || document.Header.Get("Refresh") != "" {
		return true
	}
	markup := bytes.ToLower(document.Body)
	return bytes.Contains(markup, []byte("<script")) || bytes.Contains(markup, []byte("onload")) || bytes.Contains(markup, []byte("refresh"))
}

// leaves reports whether going to u is for the caller to judge, as a redirect.
func (r *read) leaves(u *url.URL) bool {
	asksToSignIn := address.IsSignIn(u) && !address.IsSignIn(r.url)
	return !address.SameOrigin(u, r.url) || asksToSignIn && !r.req.SignsIn
}

func (r *read) redirect(to *url.URL) *net.Response {
	return &net.Response{Status: http.StatusFound, Header: http.Header{"Location": {to.String()}}, URL: r.req.URL}
}

// shown returns u without a session that the credential put in its query.
func (r *read) shown(u *url.URL) *url.URL {
	if r.isOwn(u) {
		return r.req.URL
	}
	return u
}

// isOwn reports whether u is the read's address, however the browser escapes it.
func (r *read) isOwn(u *url.URL) bool {
	query := func(u *url.URL) string {
		if plain, err := url.QueryUnescape(u.RawQuery); err == nil {
			return plain
		}
		return u.RawQuery
	}
	return address.SameOrigin(u, r.url) && strings.TrimPrefix(u.Path, "/") == strings.TrimPrefix(r.url.Path, "/") && query(u) == query(r.url)
}

// evaluate runs a promise of a string beside the page's scripts, where they
// cannot have replaced what it calls.
func (r *read) evaluate(promise string) (string, error) {
	world, err := proto.PageCreateIsolatedWorld{FrameID: r.tab.frame, WorldName: "itda"}.Call(r.page)
	if err != nil {
		return "", err
	}
	answer, err := proto.RuntimeEvaluate{Expression: promise, ContextID: world.ExecutionContextID, AwaitPromise: true}.Call(r.page)
	if err != nil {
		return "", err
	}
	return answer.Result.Value.Str(), nil
}

func literal(s string) []byte {
	quoted, _ := json.Marshal(s)
	return quoted
}
