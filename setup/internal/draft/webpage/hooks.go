package webpage

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/text"
)

const maxHooks = 8

// A hook is a class or an attribute that a selector can hold on to.
type hook struct {
	selector string   // "" if it will not outlast this content or this build of the site
	words    []string // what it says; nil if it speaks only of looks or state
}

var (
	isState = text.Set(`odd even alt first last active selected current open closed new old unread read hot sticky featured hover
		on off visible hidden show hide loaded lazy lazyload disabled focus expanded collapsed highlight published`)
	startsState = text.Set(`is has no not with without js status category tag format type priority tracker ng`)
	startsLook  = text.Set(`col cols columns row span grid flex d m mt mb ml mr ms me mx my p pt pb pl pr ps pe px py w h gap space text font bg border rounded
		shadow align alignwide alignfull aligncenter justify items self order pull float clearfix clear cf fl fr left right center block inline relative absolute
		tw u uk fa icon glyphicon btn ui small large medium bold light dark muted truncate overflow leading tracking transition
		min max sr line group underline uppercase nowrap ellipsis hentry container wrapper wrap inner outer cursor`)
	startsGenerated = text.Set(`css sc jsx svelte astro emotion jss`)
)

func (t *tree) hooksOf(n *node) []hook {
	var hooks []hook
	for _, name := range []string{"itemprop", "data-testid"} {
		if value := n.attr(name); isIdentifier(value) && !isGenerated(value) {
			hooks = append(hooks, hook{"[" + name + "=" + value + "]", text.Words(value)})
		}
	}
	if n.isByRole() {
		hooks = append(hooks, hook{selector: "[role=" + n.attr("role") + "]"})
	}
	for class := range strings.FieldsSeq(n.attr("class")) {
		h, ok := t.hooks[class]
		if !ok {
			h = classHook(class)
			t.hooks[class] = h
		}
		if h.selector != "" && len(hooks) < maxHooks {
			hooks = append(hooks, h)
		}
	}
	return hooks
}

func classHook(class string) hook {
	if !isIdentifier(class) {
		return hook{}
	}
	// CSS modules add a hash to a name that lasts: Card_title__x8Kq2.
	if at := strings.LastIndex(class, "__"); at > 0 && isHash(class[at+2:]) && !isGenerated(class[:at]) {
		return hook{"[class*=" + class[:at+2] + "]", text.Words(class[:at])}
	}
	w := text.Words(class)
	switch {
	case isGenerated(class), isState(w[0]) && len(w) <= 2 && !isThing(w[len(w)-1]), len(w) > 1 && (startsState(w[0]) && !isThing(w[len(w)-1]) || isState(w[len(w)-1]) && w[len(w)-1] != "on"):
		return hook{}
	case startsLook(w[0]) && !isThing(w[len(w)-1]) && roleOf(w[1:]) == "":
		return hook{selector: "." + class}
	}
	return hook{"." + class, w}
}

var isThing = text.Set(`list item items entry card title name label post posts table`)

func isIdentifier(s string) bool {
	return s != "" && len(s) <= 60 && unicode.IsLetter(rune(s[0])) &&
		!strings.ContainsFunc(s, func(r rune) bool {
			return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' && r != '_'
		})
}

// isGenerated reports whether a name holds a record's number or a build's hash.
func isGenerated(name string) bool {
	parts := strings.FieldsFunc(name, func(r rune) bool { return r == '-' || r == '_' })
	return len(parts) > 1 && startsGenerated(parts[0]) || slices.ContainsFunc(parts, func(part string) bool {
		letters := strings.TrimRight(part, "0123456789")
		digits := strings.TrimLeft(part[len(letters):], "0") // list01 is a designer's count
		return len(digits) > 1 || isHash(letters)
	})
}

// isHash reports whether s has digits among its letters, or humps too close
// together for words.
func isHash(s string) bool {
	pieces := len(text.Words(s))
	return len(s) >= 4 && (pieces >= 3 && len(s) < 3*pieces || pieces >= 2 && strings.ContainsAny(s[:len(s)-1], "0123456789") && len(s) < 4*pieces)
}

// id returns the selector for n's id, if that will last.
func (n *node) id() string {
	if id := n.attr("id"); isIdentifier(id) && !isGenerated(id) && !strings.ContainsAny(id, "123456789") && !strings.HasSuffix(id, "0") {
		return "#" + id
	}
	return ""
}

// words returns what n's id and classes say of it.
func (n *node) words() []string {
	var all []string
	if id := n.attr("id"); id != "" && len(id) <= 30 && !n.isHeading() {
		all = text.Words(id)
	}
	for _, h := range n.hooks {
		all = append(all, h.words...)
	}
	return all
}

func (n *node) has(selector string) bool {
	return slices.ContainsFunc(n.hooks, func(h hook) bool { return h.selector == selector })
}

var (
	isMenuRole = text.Set(`navigation menu menubar banner contentinfo tablist dialog listbox`)
	isMenuWord = text.Set(`gnb lnb snb breadcrumb breadcrumbs dropdown pagination pager paging pagenav toc tabs sitemap masthead
		cookie consent modal share sharing social toolbar languages`)
	isAsideWord = text.Set(`side aside widget widgets related popular recommended recommendations trending
		filter filters facet facets calendar tagcloud blogroll carousel slider ticker header rail references`)
	isTalkWord = text.Set(`comments commentlist replies respond timeline journals history`)
	isAdWord   = text.Set(`ad ads advert adverts advertisement advertising adsense sponsor sponsors sponsored promo promoted banner banners`)
)

// How likely an element is to hold the page's content, where 1 is sure.
const (
	navigationWeight = 0.1 // by its tag or role
	menuWeight       = 0.15
	hiddenWeight     = 0.2
	asideWeight      = 0.3
	talkWeight       = 0.35 // comments on the content
)

// weigh settles how likely n is to be the page's content, from what the page
// calls it and the elements around it.
func (n *node) weigh() {
	if n.weight = 1; n.parent == nil || n.is(atom.Html, atom.Body) {
		return
	}
	own, w := 1.0, n.words()
	switch {
	case n.hasMain:
	case n.hidden:
		own = hiddenWeight
	case n.is(atom.Nav, atom.Footer, atom.Dialog, atom.Menu), isMenuRole(n.attr("role")):
		own = navigationWeight
	case 2*n.plain() > n.tree.root().plain() && 4*n.size > n.tree.root().size: // a wrapper named for its layout, as in content-sidebar
	case n.is(atom.Header), isMenuWord(w...), isAdWord(w...), slices.ContainsFunc(w, namesMenu):
		own = menuWeight
	case n.is(atom.Aside), n.attr("role") == "complementary", isAsideWord(w...), slices.ContainsFunc(w, func(s string) bool { return strings.Contains(s, "sidebar") }):
		own = asideWeight
	case isTalkWord(w...):
		own = talkWeight
	}
	n.weight = min(own, n.parent.weight)
}

func namesMenu(word string) bool {
	return !strings.HasPrefix(word, "has") && (strings.HasPrefix(word, "nav") && word != "navy" || strings.HasSuffix(word, "nav") ||
		strings.Contains(word, "menu") || strings.Contains(word, "footer"))
}

// isContent reports whether nothing marks n as a menu, a sidebar or the like.
func (n *node) isContent() bool { return n.weight == 1 }
