package policy

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/redact"
	"github.com/itda-go/itda/types/text"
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
	o := opening{command: s.command(), Target: t}
	o.segments = o.namedSegments()
	for _, objection := range []func() string{o.sendsChange, o.hasHandler, o.hasChangeWord, o.carriesToken, o.leadsToSecrets} {
		if reason := objection(); reason != "" {
			return Decision{Reason: reason}
		}
	}
	if t.Link == nil {
		return Decision{Allowed: true, Reason: "nothing in it asks for a change"}
	}
	return o.judgeRole()
}

// MayOpenLink is [MayOpen] for a link of a page.
func MayOpenLink(link page.Evidence) Decision {
	return MayOpen(Target{Request: Request{URL: link.URL.String()}, Link: &link})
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
	for i := range segments {
		s := &segments[i]
		isFirm := slices.ContainsFunc(changeWordsIn(s.words()), func(w changeWord) bool { return w.grade == firmVerb })
		switch {
		case t.From != nil: // the read has been judged, and a site adds a slug to it
			wasAsked := slices.ContainsFunc(splitPath(t.From.Path), func(asked segment) bool { return strings.EqualFold(asked.text, s.text) })
			s.isName = s.isName || wasAsked
		case t.Given: // a milder verb does nothing without something to act on
			s.isName = s.isName || !isFirm && !o.hasData && placeIn(segments).lastID < 0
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

func (o opening) sendsChange() string {
	if name := o.override(); name != "" {
		return name + " overrides its method or address"
	}
	s := o.subject
	s.Route = "/" // a GET of an endpoint without a document is a console or a stored query
	queries, verdict := s.graphQL()
	switch {
	case verdict.Effect != types.Read:
		return "its " + verdict.Reason
	case s.Method == http.MethodPost && queries == 1, isSafeMethod(s.Method):
		return ""
	}
	return "its method is " + s.Method
}

func (o opening) hasHandler() string {
	if link := o.Target.Link; link != nil && link.Handler != "" {
		return "its link asks first, or does more than open a page"
	}
	return ""
}

// These are change words that, in the path of a plain link or a redirect,
// name what is shown.
var isShownNoun = text.Set(`commit patch upload`)

func (o opening) hasChangeWord() string {
	c := o.command
	c.excused = isShownNoun
	if word := c.wordIn(o.segments); word != "" {
		return fmt.Sprintf("its path has the change word %q", word)
	}
	if reason := c.askedByFields(); reason != "" {
		return "its " + reason
	}
	if word := o.wordInOtherValues(); word != "" {
		return fmt.Sprintf("its query has the change word %q", word)
	}
	if f, found := o.unknownVerb(); found && o.hasID && !o.hasRole(page.Record) {
		return "its " + f.name() + " is not a reading word, and it names a record"
	}
	if word := o.wordInLabel(); word != "" {
		return fmt.Sprintf("its link has the change word %q", word)
	}
	return ""
}

// wordInOtherValues finds a command under a key that is not known to hold one,
// as in ?x=delete&id=7. A declared read's values are its caller's to choose.
func (o opening) wordInOtherValues() string {
	for _, f := range o.fields {
		isFreeText := isSearchKey(f.name()) || strings.Contains(f.value, " ") || f.in == inBody
		if isFreeText || f.isContext() || f.isVerb() || f.isMode() || f.isRoute() || o.Target.Route != "" {
			continue
		}
		isTitle := o.hasRole(page.Record) && o.labelSpells(f.value)
		_, afterNamespace, _ := strings.Cut(f.value, ":") // as in Special:UserLogout
		if word := ChangeWord(afterNamespace); isSignOut(word) {
			return word
		}
		if word := o.wordIn([]segment{{text: f.value, isName: isTitle || !o.hasID}}); word != "" {
			return word
		}
	}
	return ""
}

// wordInLabel finds a change word in what a link says or how it is drawn. A
// record's title may say anything.
func (o opening) wordInLabel() string {
	link := o.Target.Link
	if link == nil {
		return ""
	}
	for _, w := range changeWordsIn(words(link.Classes)) {
		if w.grade == firmVerb || w.text == "trash" && o.namesRecord() {
			return w.text
		}
	}
	if link.Role == page.Record || link.Role == page.Pager {
		return ""
	}
	all := words(link.Label)
	for _, w := range changeWordsIn(all) {
		switch {
		case isFormWord(w.text), isSignIn(w.text), w.isJoined && w.grade != firmVerb:
		case w.grade == firmVerb, w.grade == verb && link.Role != page.Prose:
			return w.text
		case w.at == 0 && o.namesRecord() && link.Role != page.Filter && link.Role != page.Prose:
			return w.text
		}
	}
	return ""
}

func (o opening) namesRecord() bool { return o.hasID || placeIn(o.segments).lastID >= 0 }

// minToken is the length from which a value may be a token.
const minToken = 6

// carriesToken finds the proof against forgery that only a change needs. A
// redirect to a file or a sign-in carries tokens of another kind.
func (o opening) carriesToken() string {
	t := o.Target
	u, _ := url.Parse(t.URL) // subjectOf has parsed it
	leavesOrigin := t.From != nil && !address.SameOrigin(t.From, u)
	isFile := len(o.segments) > 0 && o.segments[len(o.segments)-1].isFile()
	if t.Given || t.Link == nil && (leavesOrigin || isFile || address.IsSignIn(u)) {
		return ""
	}
	for _, f := range o.fields {
		if f.in != inAddress || len(f.value) < minToken || t.From != nil && t.From.Query().Get(f.key) == f.value {
			continue
		}
		name := strings.Join(words(f.key), "")
		isLinksToken := t.Link != nil && strings.HasSuffix(name, "token") && redact.IsCredentialName(name)
		if isLinksToken || name == "token" || name == "sectok" || redact.IsFormToken(name) {
			return "it carries a token"
		}
	}
	return ""
}

// maxSecretPageWords is the longest name of a page such as personal-access-tokens.
const maxSecretPageWords = 3

func (o opening) leadsToSecrets() string {
	t := o.Target
	u, _ := url.Parse(t.URL) // subjectOf has parsed it
	if t.Given || t.Link == nil && address.IsSignIn(u) {
		return ""
	}
	var names [][]string
	for _, s := range o.segments {
		if !s.isName && !o.segments[len(o.segments)-1].isAsset() {
			names = append(names, s.words())
		}
	}
	for _, f := range o.fields {
		if f.isVerb() || f.isMode() || f.isRoute() || f.name() == "tab" {
			names = append(names, words(f.value))
		}
	}
	if t.Link != nil && t.Link.Role != page.Record {
		names = append(names, words(t.Link.Label))
	}
	if slices.ContainsFunc(names, namesSecrets) {
		return "it leads to keys, tokens or passwords"
	}
	return ""
}

func namesSecrets(all []string) bool {
	if len(all) > maxSecretPageWords || slices.Contains(all, "csrf") { // a script fetches that for every page
		return false
	}
	isKey := len(all) > 1 && all[len(all)-1] == "key"
	return isKey || isSecretWord(all...)
}

// judgeRole decides on a link that shows no sign of a change.
func (o opening) judgeRole() Decision {
	link := o.Target.Link
	switch {
	case link.Role == page.Record:
		return Decision{true, "it is a record's own title or id"}
	case link.Role == page.Menu && o.hasID && o.saysAdd():
		return Decision{false, "it may add the record that it names to something"}
	case link.Role == page.Menu:
		return Decision{true, "it is a menu entry"}
	case link.Role == page.Pager:
		return Decision{true, "it turns the page"}
	case link.Role == page.Filter:
		return Decision{true, "it filters or sorts the list"}
	case o.Target.Route != "":
		return Decision{true, "a declared read sends it"}
	case link.Sibling != nil:
		return Decision{true, "its address has the shape of a record's or a menu entry's"}
	case link.Role == page.Prose:
		return Decision{false, "it is in running text, which anyone may have written"}
	case o.labelShowsForm() || o.addressShowsForm():
		return Decision{true, "it shows a form"}
	case o.labelShowsRecord():
		return Decision{true, "it shows a record"}
	case link.Role == page.Button:
		return Decision{false, "it is a button"}
	}
	return Decision{false, "nothing shows that it is navigation"}
}

func (o opening) saysAdd() bool {
	all := words(o.Target.Link.Label)
	return len(all) > 0 && all[0] == "add"
}

// labelShowsForm reports whether the link says no more than "Edit" or "New task".
// "Change status" and "Add to cart" may act at once on the record that they name.
func (o opening) labelShowsForm() bool {
	all := words(o.Target.Link.Label)
	switch {
	case len(all) == 0 || !isFormLabel(all[0]) || o.dataKeys > 1:
		return false
	case all[0] == "add" || all[0] == "change" && len(all) > 1:
		return !o.namesRecord()
	}
	return true
}

func (o opening) labelShowsRecord() bool {
	all := words(o.Target.Link.Label)
	switch phrase := strings.Join(all, " "); {
	case phrase == "read more", phrase == "continue reading": // "Read" alone may mark a message
		return true
	case slices.Contains(all, "permalink"): // its label is often a date as well
		return true
	}
	return len(all) > 0 && !slices.ContainsFunc(all, func(word string) bool { return !isViewLabel(word) })
}

// addressShowsForm reports whether the address names a form, whatever the label's language.
func (o opening) addressShowsForm() bool {
	namesForm := func(s segment) bool { return isFormWord(s.words()...) && len(s.words()) <= 2 }
	byField := slices.ContainsFunc(o.fields, func(f field) bool {
		return (f.isVerb() || f.isMode()) && isFormWord(strings.ToLower(f.value))
	})
	tail := o.segments[max(len(o.segments)-2, 0):]
	return byField || o.dataKeys == 0 && slices.ContainsFunc(tail, namesForm)
}
