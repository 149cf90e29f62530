package webpage

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/text"
)

const maxClasses = 8

// A class is a class name of an element, or an attribute that serves as one.
type class struct {
	selector string   // "" if it will not outlast this content or this build of the site
	words    []string // what it says; nil if it speaks only of looks
}

var (
	isState = text.Set(`odd even alt first last active selected current open closed new old unread read hot sticky
		featured hover on off visible hidden show hide loaded lazy lazyload disabled focus expanded collapsed
		highlight published`)
	startsState = text.Set(`is has no not with without js status category tag format type priority tracker ng`)
	startsLook  = text.Set(`col cols columns row span grid flex d m mt mb ml mr ms me mx my p pt pb pl pr ps pe px py
		w h gap space text font bg border rounded shadow align alignwide alignfull aligncenter justify items self
		order pull float clearfix clear cf fl fr left right center block inline relative absolute tw u uk fa icon
		glyphicon btn ui pure small large medium bold light dark muted truncate overflow leading tracking transition
		min max sr line group underline uppercase nowrap ellipsis hentry container wrapper wrap inner outer cursor`)
	startsGenerated = text.Set(`css sc jsx svelte astro emotion jss`)
	isThing         = text.Set(`list item items entry card title name label post posts table`)
)

// stripe matches a class that every other row has, such as color0 or rowLight.
var stripe = text.Pattern(`(?i)([012]|light|dark)$`)

func (t *tree) classesOf(n *node) []class {
	var classes []class
	for _, name := range []string{"itemprop", "data-testid"} {
		if value := n.attr(name); isIdentifier(value) && !isGenerated(value) {
			classes = append(classes, class{"[" + name + "=" + value + "]", text.Words(value)})
		}
	}
	if n.isByRole() {
		classes = append(classes, class{selector: "[role=" + n.attr("role") + "]"})
	}
	for name := range strings.FieldsSeq(n.attr("class")) {
		c, known := t.classes[name]
		if !known {
			c = parseClass(name)
			t.classes[name] = c
		}
		isStripe := n.is(atom.Tr) && stripe().MatchString(name)
		if c.selector != "" && !isStripe && len(classes) < maxClasses {
			classes = append(classes, c)
		}
	}
	return classes
}

func parseClass(name string) class {
	if !isIdentifier(name) {
		return class{}
	}
	// CSS modules add a hash to a name that lasts: Card_title__x8Kq2.
	if at := strings.LastIndex(name, "__"); at > 0 && isHash(name[at+2:]) && !isGenerated(name[:at]) {
		return class{"[class*=" + name[:at+2] + "]", text.Words(name[:at])}
	}
	words := text.Words(name)
	switch {
	case isGenerated(name), namesState(words):
		return class{}
	case startsLook(words[0]) && !isThing(words[len(words)-1]) && roleOf(words[1:]) == "":
		return class{selector: "." + name}
	}
	return class{"." + name, words}
}

// namesState reports whether a class is like odd, is-open or row-active.
func namesState(words []string) bool {
	first, last := words[0], words[len(words)-1]
	if len(words) > 1 && isState(last) && last != "on" {
		return true
	}
	return !isThing(last) && (isState(first) && len(words) <= 2 || startsState(first) && len(words) > 1)
}

func isIdentifier(s string) bool {
	const maxLength = 60
	isForeign := func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' && r != '_'
	}
	return s != "" && len(s) <= maxLength && unicode.IsLetter(rune(s[0])) && !strings.ContainsFunc(s, isForeign)
}

// isGenerated reports whether a name holds a record's number or a build's hash.
func isGenerated(name string) bool {
	parts := strings.FieldsFunc(name, func(r rune) bool { return r == '-' || r == '_' })
	if len(parts) > 1 && startsGenerated(parts[0]) {
		return true
	}
	return slices.ContainsFunc(parts, func(part string) bool {
		letters := strings.TrimRight(part, "0123456789")
		digits := strings.TrimLeft(part[len(letters):], "0") // list01 is a designer's count
		return len(digits) > 1 || isHash(letters)
	})
}

// isHash reports whether s has digits among its letters, or humps too close
// together for words.
func isHash(s string) bool {
	if len(s) < 4 {
		return false
	}
	pieces := len(text.Words(s))
	hasCloseHumps := pieces >= 3 && len(s) < 3*pieces
	hasInnerDigits := pieces >= 2 && hasDigit(s[:len(s)-1]) && len(s) < 4*pieces
	return hasCloseHumps || hasInnerDigits
}

func hasDigit(s string) bool { return strings.ContainsAny(s, "0123456789") }

// id returns the selector for n's id, if that will last.
func (n *node) id() string {
	id := n.attr("id")
	isNumbered := strings.ContainsAny(id, "123456789") || strings.HasSuffix(id, "0")
	if !isIdentifier(id) || isGenerated(id) || isNumbered {
		return ""
	}
	return "#" + id
}

// words returns what n's id and classes say of it.
func (n *node) words() []string {
	const maxID = 30 // a longer one, like a heading's, is made of the content
	var words []string
	if id := n.attr("id"); id != "" && len(id) <= maxID && !n.isHeading() {
		words = text.Words(id)
	}
	for _, c := range n.classes {
		words = append(words, c.words...)
	}
	return words
}

func (n *node) has(selector string) bool {
	return slices.ContainsFunc(n.classes, func(c class) bool { return c.selector == selector })
}

// role returns the usual field that n's classes call it, or "".
func (n *node) role() string {
	for _, c := range n.classes {
		if role := roleOf(c.words); role != "" {
			return role
		}
	}
	return ""
}
