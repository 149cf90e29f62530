package policy

import (
	"net/url"
	"slices"
	"strings"

	"github.com/itda-go/itda/types/page"
)

// A Target is a request that no definition declares, and how itda came by it.
// With none of Link, From and Given, a page made it: it is a frame or a fetch.
type Target struct {
	// Request gives its Method, URL, Header and Body. Its Route, if set, is the
	// path of a declared read that would send it.
	Request
	Link  *page.Evidence // the link that leads to it
	From  *url.URL       // the read that redirects to it
	Given bool           // the person or their agent named its address
}

// A Decision says whether itda may send a request by itself.
type Decision struct {
	Allowed bool
	// Reason completes "It is opened, as …" or "It is left, as …". It quotes no
	// more of the request than a change word.
	Reason string
}

// Limits of an address that itda opens by itself.
const (
	maxAddress  = 16 << 10
	maxSegments = 64
)

// MayOpen decides whether itda may send t without a person's approval.
//
// A sign of a change forbids it: a handler on the link, a token, a change word,
// or a way to secrets or to signing out. A link needs more than the lack of
// these, since no list has every word: its place on the page must show that it
// is navigation.
func MayOpen(t Target) Decision {
	s, readable := subjectOf(t.Request)
	if !readable {
		return Decision{Reason: "its address or body cannot be read"}
	}
	if len(t.URL) > maxAddress || strings.Count(unescape(s.path), "/") > maxSegments {
		return Decision{Reason: "its address is too long to judge"}
	}
	o := opening{command: s.commandOf(t.Link), Target: t}
	o.segments = o.namedSegments()
	objections := []func() string{o.sendsChange, o.hasHandler, o.hasChangeWord, o.carriesToken, o.leadsToSecrets}
	for _, objection := range objections {
		if reason := objection(); reason != "" {
			return Decision{Reason: reason}
		}
	}
	if t.Link == nil {
		return Decision{Allowed: true, Reason: "nothing in it asks for a change"}
	}
	return o.judgeRole()
}

// commandOf returns the command of a link, which may be nil. A row's Edit button
// gives no value if it has only the keys that say which record the row is.
func (s subject) commandOf(link *page.Evidence) command {
	if link == nil || link.Carried == nil || !isEditButton(*link) {
		return s.command()
	}
	ofRow := s
	ofRow.Carried = link.Carried
	c := ofRow.command()
	if c.dataKeys > 0 {
		return s.command()
	}
	c.hasID = true
	return c
}

// MayOpenLink is [MayOpen] for a link of a page.
func MayOpenLink(link page.Evidence) Decision {
	return MayOpen(Target{Request: Request{URL: link.URL.String()}, Link: &link})
}

// ShowsForm reports whether a link says that it leads to a form, as New and Edit do.
func ShowsForm(link page.Evidence) bool {
	s, _ := subjectOf(Request{URL: link.URL.String()}) // it has no body that could not be read
	o := opening{command: s.command(), Target: Target{Link: &link}, segments: s.segments()}
	return link.Role != page.Record && (o.labelShowsForm() || o.addressShowsForm())
}

// An opening is a target, taken apart.
type opening struct {
	command
	Target   Target
	segments []segment
}

func (o opening) hasRole(roles ...page.Role) bool {
	return o.Target.Link != nil && slices.Contains(roles, o.Target.Link.Role)
}

// namedSegments returns the path's segments, with those marked that the evidence
// shows to be a record's own name.
func (o opening) namedSegments() []segment {
	t, segments := o.Target, o.subject.segments()
	hasObject := o.hasData || placeIn(segments).lastID >= 0
	for i := range segments {
		s := &segments[i]
		isFirm := slices.ContainsFunc(changeWordsIn(s.words()), func(w changeWord) bool { return w.grade == firmVerb })
		switch {
		case t.From != nil: // the read has been judged, and a site adds a slug to it
			isSame := func(asked segment) bool { return strings.EqualFold(asked.text, s.text) }
			s.isName = s.isName || slices.ContainsFunc(splitPath(t.From.Path), isSame)
		case t.Given: // a milder verb does nothing without something to act on
			s.isName = s.isName || !isFirm && !hasObject
		case t.Link != nil:
			s.isName = s.isName || o.isOwnSlug(segments, i)
		}
	}
	return segments
}

// isOwnSlug reports whether a link's ith segment is its record's name: the label
// spells it, or like records differ in it.
func (o opening) isOwnSlug(segments []segment, i int) bool {
	link, all := o.Target.Link, segments[i].words()
	if link.Role != page.Record && link.Sibling == nil || len(all) == 0 {
		return false
	}
	followsID := i > 0 && segments[i-1].isID()
	if gradeOf(all[0]) == firmVerb && !followsID { // a list of tools may offer Delete all beside Export
		return false
	}
	if link.Sibling != nil {
		others := splitPath(link.Sibling.Path)
		if len(others) == len(segments) && others[i].text != segments[i].text {
			return true
		}
	}
	return link.Role == page.Record && o.labelSpells(segments[i].stem())
}

func (o opening) labelSpells(name string) bool {
	label := "-" + strings.Join(words(o.Target.Link.Label), "-") + "-"
	return strings.Contains(label, "-"+strings.Join(words(name), "-")+"-")
}
