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

// The methods here each look for one sign that a target changes its site. They
// return it as a reason, or "".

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

var isWarningClass = text.Set(`danger destructive`)

func (o opening) hasHandler() string {
	if link := o.Target.Link; link != nil && link.Handler != "" {
		return "its link asks first, or does more than open a page"
	}
	// A list may colour the titles of its overdue records in the same way.
	isControl := o.Target.Link != nil && !o.hasRole(page.Record, page.Filter)
	if isControl && isWarningClass(words(o.Target.Link.Classes)...) {
		return "its link is drawn as a warning"
	}
	return ""
}

// These are change words that, in the path of a plain link or a redirect,
// name what is shown.
var isShownNoun = text.Set(`commit patch upload`)

func (o opening) hasChangeWord() string {
	c := o.command
	isList := o.hasRole(page.Menu, page.Record, page.Filter, page.Pager) && !o.namesRecord()
	namesEditForm := func(word string) bool { return mayNameEditForm(word) && o.promisesEditForm() }
	c.excused = func(word string) bool {
		return isShownNoun(word) || isList && word == "edit" || namesEditForm(word) || o.saysNew() && o.namesNewForm(word)
	}
	c.isUnvouched = !o.isVouchedFor()
	c.isOnChooser, c.isCalledNew = o.Target.Link != nil && o.Target.Link.GoesOn, o.saysNew()
	if word := c.wordIn(o.segments); word != "" {
		return fmt.Sprintf("its path has the change word %q", word)
	}
	if reason := c.askedByFields(); reason != "" {
		return "its " + reason
	}
	if word := o.wordInOtherValues(); word != "" && !namesEditForm(word) {
		return fmt.Sprintf("its query has the change word %q", word)
	}
	picksRecord := o.hasID && (o.dataKeys == 1 || slices.ContainsFunc(o.fields, field.isID))
	f, found := o.unknownVerb()
	verb := strings.ToLower(f.value)
	if found && picksRecord && !o.hasRole(page.Record) && !namesEditForm(verb) && !o.namesSignInForm(verb) {
		return "its " + f.name() + " is not a reading word, and it names a record"
	}
	if word := o.wordInLabel(); word != "" && !namesEditForm(word) {
		return fmt.Sprintf("its link has the change word %q", word)
	}
	return ""
}

// namesSignInForm reports whether verb asks for the sign-in over a page that has a
// name, as on a wiki. With a number, it may sign in as that user.
func (o opening) namesSignInForm(verb string) bool {
	isNumber := func(f field) bool { return address.IsID(f.value) }
	return (verb == "login" || verb == "signin") && !slices.ContainsFunc(o.fields, isNumber)
}

// isVouchedFor reports whether something says that the path's last segment is a
// name. A menu entry "Cache" says nothing of /clearcache; "Clearance" spells its own.
func (o opening) isVouchedFor() bool {
	t := o.Target
	if t.Given || t.Route != "" || len(o.segments) == 0 || o.hasRole(page.Record) {
		return true
	}
	last := o.segments[len(o.segments)-1]
	return last.isFile() || t.Link != nil && o.labelSpells(last.stem())
}

// wordInOtherValues finds a command under a key that is not known to hold one,
// as in ?x=delete&id=7. A declared read's values are its caller's to choose.
func (o opening) wordInOtherValues() string {
	for _, f := range o.fields {
		isFreeText := isSearchKey(f.name()) || strings.Contains(f.value, " ") || f.in == inBody
		showsForm := o.dataKeys <= 1 && namesEditor(f.value)                                    // as ?do=edit does
		isToken := redact.IsFormToken(strings.Join(words(f.key), "")) && redact.Opaque(f.value) // it spells words by chance
		if isFreeText || showsForm || isToken || f.isContext() || f.isVerb() || f.isMode() || f.isRoute() || o.Target.Route != "" {
			continue
		}
		isTitle := f.isID() || o.hasRole(page.Record) && o.labelSpells(f.value)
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

// namesEditor reports whether a value is like "edit" or "article_edit".
func namesEditor(value string) bool {
	all := words(value)
	return len(all) <= 2 && slices.Contains(all, "edit") && len(changeWordsIn(all)) == 1
}

// wordInLabel finds a change word in what a link says or how it is drawn. A
// record's title may say anything.
func (o opening) wordInLabel() string {
	link := o.Target.Link
	if link == nil {
		return ""
	}
	for _, w := range changeWordsIn(words(link.Classes)) {
		isStyle := w.text == "truncate" // it cuts a long label short
		if w.grade == firmVerb && !isStyle || w.text == "trash" && o.namesRecord() {
			return w.text
		}
	}
	all := words(link.Label)
	if phrase := strings.Join(all, "-"); isSignOut(phrase) { // a menu in a table's rows passes for records
		return phrase
	}
	if len(all) == 1 && gradeOf(all[0]) == firmVerb { // and so do a record's tabs
		return all[0]
	}
	if link.Role == page.Record || link.Role == page.Pager {
		return ""
	}
	for _, w := range changeWordsIn(all) {
		switch {
		case isFormWord(w.text), isSignIn(w.text), w.isJoined && w.grade != firmVerb:
		case !o.hasData && !o.namesRecord() && w.namesThings(all), w.isPreposition(all):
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

// These may as well name a commit or a file, unless they come with a record and a value for it.
var isProofKey = text.Set(`hash key sig signature`)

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
		signsChange := t.Link != nil && isProofKey(name) && o.hasID && o.dataKeys > 1
		if isLinksToken || signsChange || name == "token" || name == "sectok" || redact.IsFormToken(name) {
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
	for _, s := range declaredSegments(t.Route) {
		names = append(names, s.words())
	}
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
