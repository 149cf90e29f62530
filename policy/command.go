package policy

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/itda-go/itda/types/address"
)

// A command finds the word with which a request tells a site to change something.
// Where a word stands decides whether it is one: "close" is in /tasks/7/close, and
// "pay" is not in /news/gender-pay-gap. [Classify] and [MayOpen] both ask here.
type command struct {
	subject
	excused func(word string) bool // words that do not count in the path
	// isUnvouched says that no definition, person or label has said what the path is.
	isUnvouched bool
	// isOnChooser says that its link is on a page such as /node/add, and goes on from there.
	isOnChooser bool
	isCalledNew bool // its link is like "New account"

	hasData  bool // a field gives a value or picks a record
	hasID    bool // a field picks a record
	hasVerb  bool // a field says what to do
	hasDate  bool
	mayShow  bool // the request may be the GET of a form
	dataKeys int  // how many fields give a value that is no id
}

func (s subject) command() command {
	c := command{subject: s, excused: noWords, hasDate: address.HasDate(s.path)}
	c.mayShow = s.Method != http.MethodPost
	for _, f := range s.fields {
		c.hasVerb = c.hasVerb || f.isVerb()
		if f.isVerb() || f.isMode() || f.isContext() || f.isRoute() && !address.IsID(f.value) {
			continue
		}
		c.hasData = true
		c.hasID = c.hasID || f.isID() || address.IsID(f.value)
		if !f.isID() && !slices.Contains(s.Carried, f.key) {
			c.dataKeys++
		}
	}
	return c
}

func noWords(string) bool { return false }

// maxSegmentVerbs bounds the work on one segment. One with more is a text, not a route.
const maxSegmentVerbs = 16

// wordIn returns the change word that is a command in a path, or "".
func (c command) wordIn(segments []segment) string {
	p := placeIn(segments)
	for i, s := range segments {
		p.at = i
		isAsset := segments[len(segments)-1].isAsset() && !p.followsID()
		if isAsset && !c.hasID {
			continue
		}
		all := s.words()
		found := changeWordsIn(all)
		for _, w := range found[:min(len(found), maxSegmentVerbs)] {
			if c.counts(w, all, p) {
				return w.text
			}
		}
	}
	return ""
}

// A place is a segment among the others of its path.
type place struct {
	segments []segment
	at       int
	lastID   int // the index of the last id, or -1
}

func placeIn(segments []segment) place {
	p := place{segments: segments, lastID: -1}
	for i, s := range segments {
		if s.isID() {
			p.lastID = i
		}
	}
	return p
}

func (p place) segment() segment { return p.segments[p.at] }
func (p place) isLast() bool     { return p.at == len(p.segments)-1 }
func (p place) followsID() bool  { return p.at > 0 && p.segments[p.at-1].isID() }

// followsSlug reports whether the segment before may be a record's name, as
// fix-roof and ABC-1 are in /tasks/fix-roof/close.
func (p place) followsSlug() bool { return p.at > 1 && strings.Contains(p.segments[p.at-1].text, "-") }

// precedesType reports whether the path has no id and ends in one plain word right
// after the segment, as /accounts/create/expense does.
func (p place) precedesType() bool {
	last := p.segments[len(p.segments)-1]
	return p.at == len(p.segments)-2 && p.lastID < 0 && slices.Equal(last.words(), []string{last.text})
}

// precedesID reports whether the path ends in a number right after the segment.
func (p place) precedesID() bool {
	if p.at != len(p.segments)-2 {
		return false
	}
	next := p.segments[p.at+1]
	return next.isID() && !next.isYear()
}

// counts reports whether w, one of the words all of the segment at p, is a command.
func (c command) counts(w changeWord, all []string, p place) bool {
	s := p.segment()
	endsAfterID := p.isLast() && (c.hasID || p.followsID() && !c.hasDate)
	besideID := endsAfterID || p.precedesID()
	switch {
	case c.excused(w.text), c.showsForm(w, p), w.isAskedAbout(all):
		return false
	case s.isName:
		return c.countsInName(w, all, p)
	case w.grade == verbOrNoun:
		isAlone := len(all) == 1 || len(all) == 2 && (w.at == 0 || s.isScript())
		isCollection := p.precedesID() && p.segments[p.at+1].text == placeholder // as in /archive/{name}
		return (besideID || p.isLast() && p.followsSlug()) && isAlone && !isCollection
	case w.isJoined && w.grade == verb:
		return besideID || s.isScript() && c.hasData || c.isUnvouched && p.isLast() && w.leadsCompound(all)
	case s.isScript():
		return true
	}
	return !c.isSlug(w, all, p)
}

// minSlugWords is the length from which a segment is a title and not a route.
const minSlugWords = 4

// isSlug reports whether the segment is a title that merely holds w.
func (c command) isSlug(w changeWord, all []string, p place) bool {
	leads := w.at == 0
	switch {
	case c.hasID, leads && w.grade == firmVerb:
		return false
	case c.isTitleOfWriting(all, p):
		return true
	case len(all) == 1:
		return false
	case c.hasDate, !c.hasData && p.lastID < 0 && (w.namesThings(all) || w.isPreposition(all)):
		return true
	case len(all) >= minSlugWords && strings.ContainsAny(p.segment().text, "-_ "):
		return !leads || !p.precedesID() && !c.hasData
	case len(all) > 2 && isEverydayNoun(w.text) && !c.hasData && !p.precedesID():
		return true
	case leads, p.followsID(), p.precedesID():
		return false
	}
	isInfinitive := all[w.at-1] == "to"
	return isInfinitive || isEverydayNoun(w.text)
}

// isTitleOfWriting reports whether the segment ends a path such as /articles/pay-gap
// or /wiki/Update. A route there is one word in lower case, or acts on "all" or the like.
func (c command) isTitleOfWriting(all []string, p place) bool {
	if !p.isLast() || p.at == 0 || c.hasData || !c.mayShow || !isWritings(strings.ToLower(p.segments[p.at-1].text)) {
		return false
	}
	segment := p.segment().text
	if len(all) == 1 {
		return segment != strings.ToLower(segment)
	}
	isRoute := isCommonObject(all[len(all)-1]) || isWritings(all[len(all)-1])
	return strings.ContainsAny(segment, "-_ ") && !isRoute
}

// countsInName reports whether a record's name is in truth a route: it is the
// verb alone, and either signs out, names a script or follows a number.
func (c command) countsInName(w changeWord, all []string, p place) bool {
	s := p.segment()
	isWhole := strings.ReplaceAll(w.text, "-", "") == strings.Join(all, "")
	switch {
	case s.isScript():
		return w.grade >= verb && (isWhole || c.hasID)
	case !isWhole:
		return false
	case isSignOut(w.text):
		return s.extension() == ""
	case p.followsID() && !c.hasDate, p.precedesID() && s.choosesRoute:
		return !s.isFile() || s.extension() == ".json"
	}
	return s.choosesRoute && w.grade == firmVerb && s.extension() == ""
}

// showsForm reports whether w names the form that a GET shows. A form needs no
// more than the record that it is for, and a new record has none yet.
func (c command) showsForm(w changeWord, p place) bool {
	switch {
	case !c.mayShow:
		return false
	case isSignIn(w.text):
		return !slices.ContainsFunc(c.fields, func(f field) bool { return strings.Contains(f.name(), "pass") })
	case !isFormWord(w.text):
		return false
	}
	all := p.segment().words()
	saysWhatChanges := w.text == "change" && len(all) > 1     // change-status
	saysWhereTo := len(all) > 2 || slices.Contains(all, "to") // add-to-cart
	if saysWhatChanges || saysWhereTo {
		return false
	}
	givesType := slices.ContainsFunc(c.fields, func(f field) bool { return isTypeKey(f.name()) })
	if w.text == "edit" || w.text == "change" {
		precedesName := p.at == len(p.segments)-2 && p.lastID < p.at
		endsPath := p.isLast() || p.precedesID() || precedesName
		picksByName := (c.dataKeys == 1 || c.dataKeys == 2 && givesType) && p.lastID < 0 && !c.picksByID() // ?title=Boats
		return endsPath && (c.dataKeys == 0 || picksByName)
	}
	if len(all) == 1 && p.at == len(p.segments)-2 {
		return !c.hasData && c.namesType(w, p)
	}
	return p.isLast() && (c.dataKeys == 0 || c.dataKeys == 1 && givesType && !c.hasID) && !c.picksByID()
}

// namesType reports whether what follows w says which New form is meant. It may as well
// be the thing to make or add, as in /backup/create/full and /cart/add/shirt.
func (c command) namesType(w changeWord, p place) bool {
	if c.OfForm && strings.HasSuffix(strings.TrimSuffix(c.Route, "/"), "/{type}") {
		return true
	}
	isPromised := w.text == "create" && (c.OfForm || c.isCalledNew)
	isOffered := c.isOnChooser && isContentType(p.segments[len(p.segments)-1].text)
	return p.precedesType() && (isPromised || isOffered)
}

// namesNewForm reports whether word may end the address of a New form, as in
// /tickets/submit. With no record and no value, it has nothing to act on.
func (c command) namesNewForm(word string) bool {
	p := placeIn(splitPath(c.path))
	p.at = len(p.segments) - 1
	isBare := len(c.fields) == 0 && p.lastID < 0 && !strings.Contains(c.Route, "{") && !p.followsSlug()
	isBare = isBare && (word == "submit" || p.at == 0) // what stands before "subscribe" is subscribed to
	return mayNameNewForm(word) && c.mayShow && isBare && p.at >= 0 && p.segment().stem() == word
}

// picksByID reports whether a field is named as an id. One whose name says whose
// it is, such as project_id, may be the parent of a new record.
func (c command) picksByID() bool {
	return slices.ContainsFunc(c.fields, func(f field) bool {
		mayBeParent := c.dataKeys == 0 && len(words(f.key)) > 1
		return f.isID() && !mayBeParent
	})
}

// askedByFields returns how a field asks for a change, or "".
func (c command) askedByFields() string {
	for _, f := range c.fields {
		if word := c.wordInKey(f); word != "" {
			return fmt.Sprintf("%s asks for a change: a key is the change word %q", f.in, word)
		}
		if word := c.wordInValue(f); word != "" {
			return fmt.Sprintf("%s asks for a change: %s has the change word %q", f.in, f.name(), word)
		}
	}
	return ""
}

// wordInKey finds a command such as ?delete=7 or ?archive=1.
func (c command) wordInKey(f field) string {
	all := words(f.name())
	isSwitch := address.IsID(f.value) && f.value != "0" ||
		slices.Contains([]string{"true", "yes", "on"}, strings.ToLower(f.value))
	for _, w := range changeWordsIn(all) {
		isWhole := strings.ReplaceAll(w.text, "-", "") == strings.Join(all, "")
		switch {
		case c.excused(w.text):
		case w.grade == firmVerb && w.at == 0 && (isWhole || isSwitch):
			return w.text
		case !isWhole, c.mayShow && w.text == "edit" && c.dataKeys <= 1:
		case w.text == "like" || w.text == "login": // a pattern, or a user's name
			if isSwitch {
				return w.text
			}
		case w.text == "submit" && !isSwitch && !f.open: // a button's usual name; its label says what it does
			if word := ChangeWord(f.value); word != "submit" && word != "" {
				return word
			}
		case w.grade == verb:
			return w.text
		case isSwitch && f.in == inAddress && !f.isRange():
			return w.text
		}
	}
	return ""
}

// isRange reports whether f's key also says where a list starts.
func (f field) isRange() bool { return f.name() == "start" || f.name() == "mark" }

// wordInValue finds a command such as ?do=delete or ?page=logout.
func (c command) wordInValue(f field) string {
	switch {
	case f.open || c.isOperator(f):
		return ""
	case f.isRoute():
		// Where another field says what to do, this one says to what.
		isTitle := strings.Contains(f.value, " ") || c.hasVerb
		routed := splitPath(f.value)
		for i := range routed {
			routed[i].isName = isTitle || !c.hasID
		}
		return c.wordIn(routed)
	case !f.isVerb() && !f.isMode():
		return ""
	}
	value := segment{text: f.value}
	p := placeIn(append(splitPath(c.path), value))
	p.at = len(p.segments) - 1
	for _, w := range changeWordsIn(words(f.value)) {
		isNoun := w.grade == verbOrNoun && (hasReadingWord(f.value) || f.isMode() && !c.hasID)
		if !isNoun && !c.excused(w.text) && !c.showsForm(w, p) {
			return w.text
		}
	}
	return ""
}

// isOperator reports whether f holds the LIKE of a search, rather than a person's.
func (s subject) isOperator(f field) bool {
	if !slices.Contains(words(f.value), "like") || len(changeWordsIn(words(f.value))) > 1 {
		return false
	}
	isInCondition := f.nested || strings.Contains(f.key, "[")
	isOperand := func(other field) bool { return isSearchKey(other.name()) }
	isSQL := strings.Contains(f.value, "LIKE") && !f.isVerb()
	isSearch := slices.Contains(words(s.Name+"/"+s.Route), "search")
	return isInCondition || isSQL || isSearch || slices.ContainsFunc(s.fields, isOperand)
}
