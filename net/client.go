// Package net is the one place where itda's requests leave the computer.
//
// [Client.Read] sends a read: it follows safe redirects, tries again where that
// is harmless, and moves to the browser after a challenge. [Client.SendOnce]
// sends a change, and never twice. Both pass the gate (package gate) and the
// address guard (package guard), and report a refusal as a types.Error.
package net

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/itda-go/itda/net/gate"
	"github.com/itda-go/itda/net/guard"
	"github.com/itda-go/itda/types/clock"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/screen"
	"github.com/itda-go/itda/types/store"
)

// Limits of a direct request.
const (
	MaxAnswer      = 8 << 20 // decoded bytes
	DefaultTimeout = 45 * time.Second
	maxRedirects   = 4
)

// Config sets up a [Client].
type Config struct {
	// Guard checks addresses. Its AllowPrivate opens private ones to every
	// request that is not PublicOnly.
	Guard guard.Guard
	// Roots returns the trusted certificate authorities. If nil, they are the system's.
	Roots func() (*x509.CertPool, error)
	// DirectOnly keeps reads off the browser, and makes a block pause its site.
	DirectOnly bool
	// Browser, if set, recovers reads.
	Browser Recoverer
	Clock   clock.Clock
}

// A Client sends requests. It is safe for concurrent use.
type Client struct {
	Gate   *gate.Gate
	Grants Grants

	config Config
	db     *store.DB
	mu     sync.Mutex
	idle   map[string]*connection // by origin
}

// Open returns a client that shares its gate with all users of db.
func Open(db *store.DB, config Config) (*Client, error) {
	g, err := gate.Open(db, config.Clock)
	if err != nil {
		return nil, err
	}
	c := &Client{Gate: g, Grants: Grants{db}, config: config, db: db, idle: map[string]*connection{}}
	return c, db.Migrate("net", grantsSchema, waysSchema, oldTLSSchema)
}

// A Request is one request, and on whose behalf it goes.
type Request struct {
	Method string
	URL    *url.URL
	Header http.Header
	Body   []byte

	// Name is the definition's, and Action the operation's. A way of reading
	// that worked is remembered only for a request with an Action.
	Name, Action string
	Credential   *Credential // nil for an anonymous request
	Cookies      Jar
	// Certificate, if set, returns the client certificate to show to a server, or nil.
	Certificate func(*url.URL) *tls.Certificate

	// Charset is that of a page or a text whose Content-Type names none.
	Charset string

	Interval time.Duration // between requests to the site
	Timeout  time.Duration // [DefaultTimeout] if zero
	MaxBytes int           // of an answer that is read whole; [MaxAnswer] if zero

	// PublicOnly refuses private addresses whatever the person allowed, for an
	// address that a public page supplied.
	PublicOnly bool
	// Roam follows redirects to other origins, as opening a page does. They get
	// no credential, and a public site cannot lead to a private one.
	Roam bool
	// Within, if set, lists the only sites and origins that Roam may lead to.
	Within []string
	// Direct keeps this read off the browser.
	Direct bool
	// DrawsForms has the browser draw the page, and write into its markup what scripts
	// have put in its controls.
	DrawsForms bool
	// Trial reports a refusal without pausing anything.
	Trial bool
	// Works, if set, is asked before the credential is paused. If it finds the
	// credential good, the refusal was of this request alone, and is api_denied.
	Works func(context.Context) bool

	// Storage is what a page finds stored when [Client.Watch] loads it.
	Storage screen.Storage
	// SignsIn has [Client.Watch] stay on a sign-in page, in a browser that is closed afterwards.
	SignsIn bool

	isDownload bool
	next       func(*screen.Screen, Jar) *screen.Step // of a watch
}

// Account returns the account whose credential r carries, or "".
func (r *Request) Account() string {
	if r.Credential == nil {
		return ""
	}
	return r.Credential.Account
}

// A Response is a site's answer.
type Response struct {
	Status    int
	Header    http.Header
	Body      []byte
	URL       *url.URL   // where it came from, after redirects
	Cookies   Jar        // the request's, with those that the site has set since
	Redirects []*url.URL // those that were followed, in order
	Private   bool       // it came from a private address
	Rendered  bool       // it is a page as the browser has drawn it

	certificate certificateUse
	mendable    bool                       // a refusal that the credential's Keeper can get past
	page        func() (*page.Page, error) // nil until it is asked for
}

// Page returns the answer parsed as a page, which is done only once: do not change r
// afterwards. It is not safe for concurrent use.
func (r *Response) Page() (*page.Page, error) {
	if r.page == nil {
		parsed, err := page.Parse(r.URL, r.Header.Get("Content-Type"), r.Body)
		r.page = func() (*page.Page, error) { return parsed, err }
	}
	return r.page()
}

// Location returns where a redirect leads, or nil.
func (r *Response) Location() *url.URL {
	if r.Status/100 != 3 || r.Header.Get("Location") == "" {
		return nil
	}
	target, err := r.URL.Parse(r.Header.Get("Location"))
	if err != nil || target.Scheme != "http" && target.Scheme != "https" {
		return nil
	}
	target.User, target.RawQuery = nil, strings.ReplaceAll(target.RawQuery, " ", "%20")
	return target
}
