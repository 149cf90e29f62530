package reading

import (
	"strings"
	"sync"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/page"
)

// Hints are what an element's tag, role, class and id say that it is for.
type hints uint64

const (
	navTag hints = 1 << iota
	headerTag
	footerTag
	asideTag
	mainTag
	articleTag
	formTag
	controlTag
	dialogTag
	itemTag
	tableTag
	quoteTag
	codeTag
	headingTag
	unspoken // aria-hidden

	menuName
	headerName
	footerName
	sidebarName
	widgetName
	breadcrumbName
	pagerName
	commentName
	reviewName
	relatedName
	shareName
	advertName
	signUpName
	popupName
	bylineName
	authorName
	tagsName
	captionName
	contentsName
	filterName
	buttonName
	sliderName
	signatureName
	hiddenName
	legalName

	contentName
	bodyName // of an article or a post
	postName
	productName
	detailsName
	questionsName
	heroName
)

func (h hints) has(wanted hints) bool { return h&wanted != 0 }

// nameHints gives the hint of each word, or pair of words, in a class or an id.
var nameHints = sync.OnceValue(func() map[string]hints {
	byWord := map[string]hints{}
	for hint, words := range map[hints]string{
		menuName:       "nav navbar navigation menu menus submenu subnav megamenu menubar topnav sidenav gnb lnb dropdown toolbar",
		headerName:     "header masthead topbar announcement",
		footerName:     "footer foot colophon",
		sidebarName:    "sidebar aside rail sidebox secondary side",
		widgetName:     "widget",
		breadcrumbName: "breadcrumb breadcrumbs crumbs crumb",
		pagerName:      "pagination pager paging paginator pagenav prev previous next",
		commentName:    "comment comments commentlist disqus respond reply replies",
		reviewName:     "review reviews testimonial testimonials rating ratings",
		relatedName: "related recommended recommendations recommendation recommend similar popular trending recent " +
			"latest upsell upsells crosssell recirc suggested also readmore morestories readnext relatedposts",
		shareName:     "share sharing social socials sharedaddy follow likes reactions print",
		advertName:    "ad ads advert advertisement advertising sponsor sponsored promo promotion cta banner",
		signUpName:    "newsletter subscribe subscription signup optin login register paywall donate",
		popupName:     "modal popup cookie cookies consent gdpr drawer dialog tooltip popover offcanvas flyout minicart",
		bylineName:    "meta byline date dateline timestamp published postmeta metadata",
		authorName:    "author authors bio",
		tagsName:      "tags categories tagcloud topics",
		captionName:   "caption credit credits figcaption gallery",
		contentsName:  "toc tableofcontents ofcontents",
		filterName:    "filter filters facet facets sort sorting refinement refinements",
		buttonName:    "btn button buttons actions controls",
		sliderName:    "carousel slider swiper slick slideshow",
		signatureName: "signature userinfo postprofile userdetails usertitle userextras",
		hiddenName:    "hidden hide sronly visuallyhidden screenreader skip invisible",
		legalName:     "copyright disclaimer disclosure legal",
		contentName:   "content main",
		bodyName: "articlebody articlecontent articletext entrycontent postcontent postbody posttext storybody " +
			"storycontent blogcontent richtext prose markdown rte wysiwyg messagebody messagecontent commentbody " +
			"commentcontent commenttext",
		postName:      "post article entry story message topic answer",
		productName:   "product products",
		detailsName:   "description details specs specifications features overview",
		questionsName: "faq faqs accordion",
		heroName:      "hero intro lead",
	} {
		for word := range strings.FieldsSeq(words) {
			byWord[word] = hint
		}
	}
	return byWord
})

func (o *outline) hintsOf(n *html.Node) hints {
	h := tagHints(n)
	if page.Is(n, atom.Html, atom.Body) { // their classes describe the whole layout
		return h
	}
	for _, a := range n.Attr {
		switch a.Key {
		case "role":
			h |= roleHints(a.Val)
		case "aria-hidden":
			if a.Val == "true" {
				h |= unspoken
			}
		case "class", "id", "itemprop", "data-testid":
			named, known := o.hints[a.Val]
			if !known {
				named = hintsOfNames(a.Val)
				o.hints[a.Val] = named
			}
			h |= named
		}
	}
	return h
}

func tagHints(n *html.Node) hints {
	switch n.DataAtom {
	case atom.Nav, atom.Menu:
		return navTag
	case atom.Header:
		return headerTag
	case atom.Footer:
		return footerTag
	case atom.Aside:
		return asideTag
	case atom.Main:
		return mainTag
	case atom.Article:
		return articleTag
	case atom.Form:
		return formTag
	case atom.Button, atom.Label:
		return controlTag
	case atom.Dialog:
		return dialogTag
	case atom.Li, atom.Dd, atom.Dt:
		return itemTag
	case atom.Td, atom.Th:
		return tableTag
	case atom.Blockquote:
		return quoteTag
	case atom.Pre:
		return codeTag
	case atom.Figcaption:
		return captionName
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		return headingTag
	}
	return 0
}

func roleHints(role string) hints {
	switch role {
	case "navigation", "menu", "menubar", "toolbar", "search":
		return navTag
	case "banner":
		return headerTag
	case "contentinfo":
		return footerTag
	case "complementary":
		return asideTag
	case "main":
		return mainTag
	case "article":
		return articleTag
	case "button", "tab", "listbox":
		return controlTag
	case "dialog", "alertdialog", "tooltip":
		return dialogTag
	}
	return 0
}

func hintsOfNames(names string) hints {
	var h hints
	for name := range strings.FieldsSeq(names) {
		if describesElement(name) {
			h |= hintsOfName(name)
		}
	}
	return h
}

// describesElement reports whether a class says what its element is, rather
// than what it has ("has-sidebar"), is filed under ("tag-menu") or how it is drawn.
func describesElement(class string) bool {
	first, _, _ := strings.Cut(class, "-")
	switch first {
	case "has", "no", "with", "is", "tag", "category", "overflow", "text", "bg", "justify", "color":
		return false
	}
	return !strings.ContainsAny(class, ":[")
}

func hintsOfName(name string) hints {
	var h hints
	previous := ""
	for _, word := range nameWords(name) {
		h |= nameHints()[word] | nameHints()[previous+word]
		previous = word
	}
	return h
}

// nameWords splits a class or an id into lower-case words of ASCII letters. It
// is a fraction of the cost of text.Words, and a page has thousands of names.
func nameWords(name string) []string {
	words := make([]string, 0, 4)
	lower := strings.ToLower(name)
	if len(lower) != len(name) {
		return nil
	}
	start := 0
	for i := 0; i <= len(name); i++ {
		isLetter := i < len(name) && 'a' <= lower[i] && lower[i] <= 'z'
		isHump := isLetter && i > 0 && name[i] != lower[i] && name[i-1] == lower[i-1]
		if i > start && (!isLetter || isHump) {
			words = append(words, lower[start:i])
			start = i
		}
		if !isLetter {
			start = i + 1
		}
	}
	return words
}
