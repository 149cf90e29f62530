package webpage

import (
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/page/notice"
	"github.com/itda-go/itda/types/text"
)

// A Summary is what a page says about where else to look.
type Summary struct {
	Shell       bool       // it has nothing of its own, only Frames
	Frames      []*url.URL // on its origin
	OtherFrames []*url.URL // on other origins

	TitleOnly bool // it shows no list, data or subject
	HasProse  bool // it has the text of an article
	Scripted  bool // it has scripts that could fetch data

	GraphQL []*url.URL // endpoints on its origin that it names

	// Records are links that open two records of its main list. Drafting their
	// pages too gives the records' read its fields.
	Records []page.Evidence
	// Search, if it has one, is what to ask so that [Draft] learns the results' form.
	Search *Search
}

// Summarize says what a page leads to. An answer that is not HTML has nothing to report.
func Summarize(a *extract.Answer) Summary {
	s := newSourcePage(a)
	if s.tree == nil {
		return Summary{}
	}
	summary := Summary{
		TitleOnly: s.list == nil && s.embedded == nil && s.subject == nil,
		HasProse:  s.hasProse(),
		Scripted:  s.isScripted(),
		GraphQL:   s.graphQL(),
		Records:   s.records.toSample(),
	}
	if search := s.search(s); search != nil && !search.IsPost {
		summary.Search = search
	}
	summary.Frames, summary.OtherFrames = s.frames()
	summary.Shell = len(summary.Frames) > 0 && s.isBare() && len(s.forms) == 0 && s.tree.first((*node).isFeed) == nil
	if u := s.forwardsTo(); u != nil {
		summary.Frames, summary.Shell = []*url.URL{u}, true
	}
	return summary
}

// forwardsTo returns where on its origin a page leads that is nothing but a form
// which sends itself, or nil. That address is opened as a frame's is, without the form.
func (s *sourcePage) forwardsTo() *url.URL {
	if len(s.forms) != 1 || len(s.links()) > 0 || !s.isBare() || shownFields(s.forms[0]) != nil {
		return nil
	}
	sends := func(script string) bool { return strings.Contains(script, ".submit()") }
	onLoad := page.Attr(s.page.Elements(atom.Body)[0], "onload") // a page with a form has a body
	to := s.forms[0].Target(nil).URL
	if to == nil || !address.SameOrigin(to, s.URL()) || !sends(onLoad) && !slices.ContainsFunc(s.page.Scripts(), sends) {
		return nil
	}
	return to
}

// frames returns the addresses of the page's frames, on its origin and on others.
func (s *sourcePage) frames() (own, others []*url.URL) {
	for _, n := range s.elements(atom.Iframe, atom.Frame) {
		u := s.Resolve(n.attr("src"))
		hasNoSize := n.is(atom.Iframe) && (n.attr("width") == "0" || n.attr("height") == "0")
		switch {
		case n.attr("src") == "" || u == nil || hasNoSize:
		case address.SameOrigin(u, s.URL()):
			own = appendNew(own, u)
		default:
			others = appendNew(others, u)
		}
	}
	return own, others
}

// maxAddresses is the most addresses of one kind that a summary lists.
const maxAddresses = 16

func appendNew(list []*url.URL, u *url.URL) []*url.URL {
	isKnown := slices.ContainsFunc(list, func(known *url.URL) bool { return known.String() == u.String() })
	if isKnown || len(list) == maxAddresses {
		return list
	}
	return append(list, u)
}

// isBare reports whether the page has no more than a menu and a few words.
func (s *sourcePage) isBare() bool {
	return s.embedded == nil && (s.list == nil || s.list.isFaint()) && !s.hasProse()
}

func (s *sourcePage) hasProse() bool { return s.subject != nil && s.subject.prose >= articleText }

func (s *sourcePage) isSignIn() bool { return s.page != nil && notice.AsksToSignIn(s.page) }

var fetches = text.Pattern(`(?i)\bimport\b|fetch|XMLHttpRequest|graphql|\bapi\b`)

func (s *sourcePage) isScripted() bool {
	loadsScripts := s.tree.has("script[src], link[rel~=modulepreload]")
	return loadsScripts || slices.ContainsFunc(s.page.Scripts(), fetches().MatchString)
}

// graphQL returns the addresses ending in /graphql that the page's scripts and
// attributes name.
func (s *sourcePage) graphQL() []*url.URL {
	sources := s.page.Scripts()
	for _, n := range s.tree.nodes {
		for _, a := range n.Attr {
			if a.Key != "href" || !n.is(atom.A) || strings.Count(a.Val, "/") < 2 { // a link to /tags/graphql is a topic
				sources = append(sources, a.Val)
			}
		}
	}
	var found []*url.URL
	for _, source := range sources {
		for _, reference := range graphQLReferences(source) {
			if u := s.Resolve(reference); u != nil && address.SameOrigin(u, s.URL()) {
				found = appendNew(found, u)
			}
		}
	}
	return found
}

func graphQLReferences(source string) []string {
	if !strings.Contains(source, "/graphql") {
		return nil
	}
	endsWord := func(r rune) bool { return strings.ContainsRune("\"'`\\ \n\t(),?", r) }
	words := strings.FieldsFunc(strings.ReplaceAll(source, `\/`, "/"), endsWord)
	return slices.DeleteFunc(words, func(word string) bool {
		isAddress := strings.HasPrefix(word, "/") || strings.HasPrefix(word, "http")
		return !isAddress || !strings.HasSuffix(strings.TrimSuffix(word, "/"), "/graphql")
	})
}
