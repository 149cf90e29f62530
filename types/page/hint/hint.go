// Package hint says what an element is for, by its tag, role, class and id: a
// menu, a pager, a comment, an advertisement.
//
// Start with [Of]. A hint is the markup's own word, and proves nothing: a class
// such as "sidebar-layout" may wrap the whole page.
package hint

import (
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// A Set is any number of hints, joined with |.
type Set uint64

// Has reports whether s has any of the wanted hints.
func (s Set) Has(wanted Set) bool { return s&wanted != 0 }

// Hints from a tag or an ARIA role, which are seldom wrong.
const (
	NavTag Set = 1 << iota
	HeaderTag
	FooterTag
	AsideTag
	MainTag
	ArticleTag
	DialogTag
	ControlTag // a button, a tab or a label
	HeadingTag
	ItemTag
	CellTag
	QuoteTag
	CodeTag

	firstName
)

// Hints from a class or an id.
const (
	Menu = firstName << iota
	Dropdown
	Header
	Footer
	Sidebar
	Widget
	Breadcrumb
	Pager
	Adjacent // leads to the previous or the next thing
	Filter
	Button
	Slider
	Popup
	Advert
	SignUp
	Share
	Related
	Legal
	Unseen // on some screens, or until a script shows it

	Comment
	Review
	Byline
	Author
	Signature // of a forum's member
	Tags
	Caption
	Contents // a table of them

	Content
	Post
	Written // the text of an article or a post
	Note    // set apart in a text, as a warning is
	Details
	Questions
)

// Frame are the hints of what a site puts around every page.
const Frame = NavTag | FooterTag | AsideTag | DialogTag | Menu | Dropdown | Footer | Sidebar | Popup

// Of returns the hints of n's own markup.
func Of(n *html.Node) Set { return Cache(nil).Of(n) }

// A Cache spares reading a class again, where a whole page is walked.
type Cache map[string]Set

// Of is the function [Of], through c.
func (c Cache) Of(n *html.Node) Set {
	if n.DataAtom == atom.Html || n.DataAtom == atom.Body { // their classes describe the whole layout
		return 0
	}
	hints := ofTag(n.DataAtom)
	for _, a := range n.Attr {
		switch a.Key {
		case "role":
			hints |= ofRole(a.Val)
		case "class", "id", "itemprop", "data-testid":
			hints |= c.ofNames(a.Val)
		}
	}
	return hints
}

func (c Cache) ofNames(names string) Set {
	hints, known := c[names]
	if known {
		return hints
	}
	hints = ofNames(names)
	if c != nil {
		c[names] = hints
	}
	return hints
}

func ofTag(tag atom.Atom) Set {
	switch tag {
	case atom.Nav, atom.Menu:
		return NavTag
	case atom.Header:
		return HeaderTag
	case atom.Footer:
		return FooterTag
	case atom.Aside:
		return AsideTag
	case atom.Main:
		return MainTag
	case atom.Article:
		return ArticleTag
	case atom.Dialog:
		return DialogTag
	case atom.Button, atom.Label:
		return ControlTag
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		return HeadingTag
	case atom.Li, atom.Dd, atom.Dt:
		return ItemTag
	case atom.Td, atom.Th:
		return CellTag
	case atom.Blockquote:
		return QuoteTag
	case atom.Pre:
		return CodeTag
	case atom.Figcaption:
		return Caption
	}
	return 0
}

func ofRole(role string) Set {
	switch role {
	case "navigation", "menu", "menubar", "toolbar", "search":
		return NavTag
	case "banner":
		return HeaderTag
	case "contentinfo":
		return FooterTag
	case "complementary":
		return AsideTag
	case "main":
		return MainTag
	case "article":
		return ArticleTag
	case "dialog", "alertdialog", "tooltip":
		return DialogTag
	case "button", "tab", "listbox":
		return ControlTag
	}
	return 0
}
