// Package software tells which well-known software a site runs, so that setup
// can use its API in place of its pages.
//
// [Recognise] guesses from one page. Send a GET to the guess's
// [Match.ConfirmURL], hand the answer to [Match.Judge], and if it is not
// [Refuted] give its [Match.Template] to sites.Fill. Nothing here touches the network.
package software

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/itda-go/itda/sites"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/text"
)

// An Answer is what a site sent. A sign-in page or a refusal tells as much as
// any other page.
type Answer struct {
	URL    *url.URL // after redirects
	Status int
	Header http.Header
	Body   []byte
}

// A Match is a guess at what a site runs.
type Match struct {
	Software string // the template's name
	Base     string // where its API is, in the form that sites.Fill takes
	Title    string // what the site calls itself, or ""
	Cloud    bool   // it is on Atlassian's Cloud

	isHostingKnown bool
}

// A Verdict is what the API's answer says of a [Match].
type Verdict int

// The verdicts.
const (
	Refuted     Verdict = iota // the answer is not that software's
	Confirmed                  // it is, and anyone may ask
	NeedsSignIn                // it is that software's own refusal
)

// Recognise looks for the marks of each software on a page.
func Recognise(a Answer) (Match, bool) {
	p := parse(a)
	for _, k := range kinds {
		if k.marks(p) {
			return k.match(p), true
		}
	}
	return Match{}, false
}

// maxPrefixes is how deep in a typed path an installation is looked for.
const maxPrefixes = 3

// Force matches the named software whatever the page looks like, and returns where
// its API may be, the likeliest first. Unless the page agrees, that is its usual
// place under the address that the person typed, or under a part of that.
func Force(name string, a Answer, typed *url.URL) ([]Match, error) {
	k := kindOf(strings.ToLower(strings.TrimSpace(name)))
	if k == nil {
		names := sites.TemplateNames()
		return nil, types.Errorf(types.BadRequest, "there is no template %q%s", text.Line(name, 80), text.DidYouMean(name, names)).
			Fix("choose one of %s", strings.Join(names, ", "))
	}
	p := parse(a)
	if k.marks(p) {
		return []Match{k.match(p)}, nil
	}
	origin, title := address.Origin(typed), ""
	if address.SameOrigin(typed, a.URL) || address.IsUpgrade(typed, a.URL) {
		origin, title = address.Origin(a.URL), p.siteName()
	}
	var matches []Match
	for _, prefix := range prefixesOf(typed) {
		matches = append(matches, Match{Software: k.name, Base: origin + prefix + k.usual, Title: title})
	}
	return matches, nil
}

// prefixesOf returns the paths under which the site at u may be installed. One
// short word, such as /wiki, most likely names it; a deeper path is a page's.
func prefixesOf(u *url.URL) []string {
	var prefixes []string
	segments := strings.FieldsFunc(u.EscapedPath(), func(r rune) bool { return r == '/' })
	for i, segment := range segments[:min(len(segments), maxPrefixes)] {
		if strings.Contains(segment, ".") || address.IsSignIn(&url.URL{Path: segment}) {
			break
		}
		prefixes = append(prefixes, "/"+strings.Join(segments[:i+1], "/"))
	}
	if len(segments) == 1 {
		return append(prefixes, "")
	}
	return append([]string{""}, prefixes...)
}

// ConfirmURL returns the address of the one GET that settles m.
func (m *Match) ConfirmURL() string {
	probe := kindOf(m.Software).probe
	if strings.Contains(m.Base, "?") { // WordPress without pretty links
		probe = strings.Replace(probe, "/?", "&", 1)
	}
	return m.Base + probe
}

// Judge reads the answer to [Match.ConfirmURL]. Where the API states the site's
// name, that becomes m's Title.
func (m *Match) Judge(a Answer) Verdict {
	k := kindOf(m.Software)
	r := replyTo(a)
	m.noteHosting(r)
	refused := a.Status == http.StatusUnauthorized || a.Status == http.StatusForbidden
	verdict := Refuted
	switch {
	case refused && k.refusal(r), a.Status == http.StatusOK && k.closed != nil && k.closed(r):
		verdict = NeedsSignIn
	case m.Cloud && (a.Status == http.StatusUnauthorized || a.Status == http.StatusGone):
		// Neither shows that anyone may read, and Cloud answers a stranger's reads with 404.
		verdict = NeedsSignIn
	case a.Status == http.StatusOK && k.answer(r):
		verdict = Confirmed
	}
	if verdict != Refuted && k.title != "" {
		m.Title = cmp.Or(text.Line(r.text(k.title), maxTitle), m.Title)
	}
	return verdict
}

func kindOf(name string) *kind {
	if i := slices.IndexFunc(kinds, func(k kind) bool { return k.name == name }); i >= 0 {
		return &kinds[i]
	}
	return nil
}

func (k *kind) match(p clues) Match {
	onCloud := sites.HasCloud(k.name) && p.meta("ajs-cloud-id") != ""
	return Match{Software: k.name, Base: p.within(cmp.Or(k.root(p), k.usual)), Title: p.siteName(), Cloud: onCloud}
}

// A reply is the API's answer to the confirming request.
type reply struct {
	Answer
	json jsontree.Value
}

func replyTo(a Answer) reply {
	parsed, _ := jsontree.Parse(text.FromFile(a.Body)) // a refusal need not be JSON
	return reply{a, parsed}
}

func (r reply) text(pointer string) string {
	v, _ := jsontree.Find(r.json, pointer)
	return jsontree.Text(v)
}

// is reports whether the value at pointer is of the given JSON type.
func (r reply) is(pointer, kind string) bool {
	v, _ := jsontree.Find(r.json, pointer)
	return jsontree.Kind(v) == kind
}
