package webpage

import (
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/setup/internal/htmlform"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/text"
)

// A Summary is what a page says about where else to look.
type Summary struct {
	Shell       bool       // it has nothing of its own, only Frames
	Frames      []*url.URL // on its origin
	OtherFrames []*url.URL // on other origins

	TitleOnly bool // it shows no list, data or subject
	Scripted  bool // it has scripts that could fetch data

	GraphQL []*url.URL // endpoints on its origin that it names
	// Records are the first links of its main list that may be opened. Drafting their
	// pages too gives the records' read real fields.
	Records []page.Evidence
}

// Summarize says what a page leads to. An answer that is not HTML has nothing to report.
func Summarize(a *extract.Answer) Summary {
	s := newSourcePage(a)
	if s.tree == nil {
		return Summary{}
	}
	v := Summary{Scripted: s.isScripted(), GraphQL: s.graphQL(), Records: s.firstRecords()}
	v.TitleOnly = s.list == nil && s.embedded == nil && s.subject == nil
	for _, n := range s.elements(atom.Iframe, atom.Frame) {
		switch u := a.Resolve(n.attr("src")); {
		case n.attr("src") == "" || u == nil || n.attr("width") == "0" && n.is(atom.Iframe) || n.attr("height") == "0" && n.is(atom.Iframe):
		case address.SameOrigin(u, a.URL()):
			v.Frames = appendNew(v.Frames, u)
		default:
			v.OtherFrames = appendNew(v.OtherFrames, u)
		}
	}
	v.Shell = len(v.Frames) > 0 && s.isBare() && len(s.forms) == 0 && s.tree.first((*node).isFeed) == nil
	return v
}

// maxAddresses is the most addresses of one kind that a summary lists.
const maxAddresses = 16

func appendNew(list []*url.URL, u *url.URL) []*url.URL {
	if len(list) == maxAddresses || slices.ContainsFunc(list, func(known *url.URL) bool { return known.String() == u.String() }) {
		return list
	}
	return append(list, u)
}

// isBare reports whether the page has no more than a menu and a few words.
func (s *sourcePage) isBare() bool {
	return s.embedded == nil && (s.list == nil || s.list.score < sureScore/3 && s.list.header == nil) &&
		(s.subject == nil || s.subject.prose < 4*shortText)
}

func (s *sourcePage) isSignIn() bool {
	return s.tree != nil && (s.isBare() || address.IsSignIn(s.URL())) && slices.ContainsFunc(s.forms, func(f *htmlform.Form) bool {
		_, _, ok := f.SignIn()
		n := s.tree.byHTML[f.Node]
		return ok && n != nil && (n.isContent() && s.list == nil || address.IsSignIn(s.URL()) || s.list == nil && s.subject == nil)
	})
}

// scripts returns the source of the page's inline programs.
func (s *sourcePage) scripts() []string {
	var sources []string
	for _, n := range s.elements(atom.Script) {
		if n.FirstChild != nil {
			sources = append(sources, n.FirstChild.Data)
		}
	}
	return sources
}

var fetches = text.Pattern(`(?i)\bimport\b|fetch|XMLHttpRequest|graphql|\bapi\b`)

func (s *sourcePage) isScripted() bool {
	return len(s.tree.root().find("script[src], link[rel~=modulepreload]")) > 0 || slices.ContainsFunc(s.scripts(), fetches().MatchString)
}

// graphQL returns the addresses ending in /graphql that the page's scripts and
// attributes name.
func (s *sourcePage) graphQL() []*url.URL {
	sources := s.scripts()
	for _, n := range s.tree.nodes {
		for _, a := range n.Attr {
			if a.Key != "href" || !n.is(atom.A) || strings.Count(a.Val, "/") < 2 { // a link to /tags/graphql is a topic
				sources = append(sources, a.Val)
			}
		}
	}
	var found []*url.URL
	for _, source := range sources {
		if !strings.Contains(source, "/graphql") {
			continue
		}
		for word := range strings.FieldsFuncSeq(strings.ReplaceAll(source, `\/`, "/"), func(r rune) bool { return strings.ContainsRune("\"'`\\ \n\t(),?", r) }) {
			if !strings.HasSuffix(strings.TrimSuffix(word, "/"), "/graphql") || !strings.HasPrefix(word, "/") && !strings.HasPrefix(word, "http") {
				continue
			}
			if u := s.Resolve(word); u != nil && address.SameOrigin(u, s.URL()) {
				found = appendNew(found, u)
			}
		}
	}
	return found
}

// sampledRecords is how many records are worth opening.
const sampledRecords = 1

func (s *sourcePage) firstRecords() []page.Evidence {
	if s.record == nil {
		return nil
	}
	var records []page.Evidence
	for _, title := range s.list.titles {
		a := title.within(atom.A)
		if a == nil || !s.mayOpen(a) || s.target(a) == nil || len(records) == sampledRecords {
			continue
		}
		if _, ok := s.record.Match(route.Parse(s.target(a), s.Charset())); ok {
			link, _ := s.evidenceOf(a.Node)
			link.URL = s.target(a)
			records = append(records, link)
		}
	}
	return records
}
