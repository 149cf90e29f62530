package hint

import (
	"iter"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/html"
)

// byWord gives the hint of each word in a class or an id. Two words in a row
// count too, so "postbody" stands for post-body, post_body and postBody.
var byWord = sync.OnceValue(func() map[string]Set {
	hints := map[string]Set{}
	for hint, words := range map[Set]string{
		Menu:       `nav navbar navigation menu menus submenu subnav megamenu menubar topnav sidenav gnb lnb toolbar`,
		Dropdown:   `dropdown`,
		Header:     `header pageheader siteheader wikiheader masthead topbar announcement`,
		Footer:     `footer pagefooter sitefooter wikifooter foot colophon`,
		Sidebar:    `sidebar aside rail sidebox secondary side`,
		Widget:     `widget`,
		Breadcrumb: `breadcrumb breadcrumbs crumbs crumb`,
		Pager:      `pagination pager paging paginator pagenav pagenavi`,
		Adjacent:   `prev previous next`,
		Filter:     `filter filters facet facets sort sorting refinement refinements`,
		Button:     `btn button buttons actions controls`,
		Slider:     `carousel slider swiper slick slideshow`,
		Popup:      `modal popup cookie cookies consent gdpr drawer dialog tooltip popover offcanvas flyout minicart`,
		Advert:     `ad ads advert advertisement advertising sponsor sponsored promo promotion cta banner`,
		SignUp:     `newsletter subscribe subscription signup optin login register paywall donate`,
		Share:      `share sharing social socials follow likes reactions print`,
		Related: `related recommended recommendations recommendation recommend similar random popular trending recent latest
			upsell upsells crosssell recirc suggested also readmore morestories readnext relatedposts mostread`,
		Legal:  `copyright disclaimer disclosure legal`,
		Unseen: `hidden hide sronly visuallyhidden screenreader skip invisible`,

		Comment:   `comment comments commentlist respond reply replies`,
		Review:    `review reviews testimonial testimonials rating ratings`,
		Byline:    `meta byline date dateline timestamp published postmeta metadata`,
		Author:    `author authors bio`,
		Signature: `signature userinfo postprofile userdetails usertitle userextras`,
		Tags:      `tags categories tagcloud topics`,
		Caption:   `caption credit credits figcaption gallery`,
		Contents:  `toc tableofcontents ofcontents`,

		Content: `content main`,
		Post:    `post article entry story message topic answer`,
		Written: `articlebody articlecontent articletext entrycontent postcontent postbody posttext storybody
			storycontent storytext blogcontent richtext prose markdown rte wysiwyg messagebody messagecontent
			commentbody commentcontent commenttext`,
		Note:      `note notes admonition warning caution tip footnote footnotes`,
		Details:   `description details specs specifications features overview`,
		Questions: `faq faqs accordion`,
	} {
		for word := range strings.FieldsSeq(words) {
			hints[word] = hint
		}
	}
	return hints
})

// maxBytes is how much of an attribute is read.
const maxBytes = 1000

func ofNames(names string) Set {
	var hints Set
	known := byWord()
	for name := range strings.FieldsSeq(names[:min(len(names), maxBytes)]) {
		previous := ""
		for word := range wordsOf(name) {
			hints |= known[word] | known[previous+word]
			previous = word
		}
	}
	return hints
}

// IsNamed reports whether n's class or id has one of the words, which are in lower case.
func IsNamed(n *html.Node, words ...string) bool {
	for _, a := range n.Attr {
		if (a.Key == "class" || a.Key == "id") && HasWord(a.Val, words...) {
			return true
		}
	}
	return false
}

// HasWord is [IsNamed] for the value of an attribute.
func HasWord(names string, words ...string) bool {
	for name := range strings.FieldsSeq(names[:min(len(names), maxBytes)]) {
		for word := range wordsOf(name) {
			if slices.Contains(words, word) {
				return true
			}
		}
	}
	return false
}

// wordsOf yields the lower-case words of ASCII letters in a name that says what
// its element is. A page has thousands of names, so it does less than text.Words.
func wordsOf(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		if !saysWhatItIs(name) {
			return
		}
		start := 0
		for i := 0; i <= len(name); i++ {
			isLetter := i < len(name) && (isLower(name[i]) || isUpper(name[i]))
			isHump := isLetter && i > 0 && isUpper(name[i]) && isLower(name[i-1])
			if isLetter && !isHump {
				continue
			}
			if i > start && !yield(strings.ToLower(name[start:i])) {
				return
			}
			start = i
			if !isLetter {
				start++
			}
		}
	}
}

// saysWhatItIs is false for a class that says what its element has ("has-sidebar"),
// what it is filed under ("tag-menu") or how it is drawn ("md:hidden").
func saysWhatItIs(class string) bool {
	first, _, _ := strings.Cut(class, "-")
	switch first {
	case "has", "no", "with", "tag", "category", "overflow", "text", "bg", "justify", "color":
		return false
	}
	return !strings.ContainsAny(class, ":[")
}

func isLower(c byte) bool { return 'a' <= c && c <= 'z' }
func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }
