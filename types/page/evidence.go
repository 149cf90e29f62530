package page

import (
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/page/hint"
	"github.com/itda-go/itda/types/text"
)

// A Role is the part that a link plays on its page.
type Role int

// The roles.
const (
	Loose  Role = iota // nothing around it says what it is
	Prose              // it is in running text, which anyone may have written
	Button             // it does something to a record: each row repeats it, or it is drawn as one
	Record             // it is a record's own title or id
	Menu               // it is an entry of a menu
	Pager              // it leads to another page of the list
	Filter             // it narrows or sorts the list
)

// Evidence is what a page shows of a link, apart from where it leads. Package
// policy judges by it whether the link may be opened.
type Evidence struct {
	Link
	Role Role
	// Label is its text, or else what its icon is called.
	Label string
	// Handler names the attribute with which it asks first or sends something
	// other than a GET, if it has one.
	Handler string
	// Classes are its own and its icon's.
	Classes string
	// Sibling is where a link like it leads: the next record, or for a link that
	// has no role of its own, a record or menu entry whose address has its shape.
	Sibling *url.URL
	// Carried are, for a button in each row of a list, the keys of its query that only say
	// which record is meant: the list's address or the row's own link has them too, or
	// nothing else tells one row's button from another's.
	Carried []string
	// GoesOn says that its path is that of its page, with one more segment.
	GoesOn bool
}

// Evidence returns the page's links in order, each with what is known of it.
func (p *Page) Evidence() []Evidence {
	links := p.placeLinks()
	groupIntoSeries(links)
	evidence := make([]Evidence, len(links))
	for _, l := range links {
		l.Role = l.role(p.URL)
		if l.Role == Record {
			l.Sibling = l.series.otherThan(l.URL)
		}
		if l.Role == Record && l.row != nil && l.row.opens == nil {
			l.row.opens = l.URL
		}
	}
	for i, l := range links {
		l.Carried = l.carried(p.URL)
		l.GoesOn = path.Dir(strings.TrimSuffix(l.URL.Path, "/")) == strings.TrimSuffix(p.URL.Path, "/")
		evidence[i] = l.Evidence
	}
	matchShapes(evidence)
	return evidence
}

func evidenceOf(link Link) Evidence {
	e := Evidence{Link: link, Label: link.Text, Handler: handlerOf(link.Node)}
	parts := []*html.Node{link.Node}
	for n := range link.Node.Descendants() {
		if len(parts) == maxIconParts || Is(link.Node, atom.Tr) { // a row's icons are those of its buttons
			break
		}
		if n.Type == html.ElementNode {
			parts = append(parts, n)
		}
	}
	for _, n := range parts {
		e.Classes = strings.TrimSpace(e.Classes + " " + Attr(n, "class"))
		for _, name := range []string{"aria-label", "title", "alt"} {
			if !hasLetterOrDigit(e.Label) && Attr(n, name) != "" {
				e.Label = strings.TrimSpace(Attr(n, name))
			}
		}
	}
	return e
}

// maxIconParts is how many of a link's elements are asked for its name.
const maxIconParts = 8

func handlerOf(n *html.Node) string {
	for _, a := range n.Attr {
		words := text.Words(a.Key)
		value := strings.ToLower(strings.TrimSpace(a.Val))
		isScript := strings.HasPrefix(a.Key, "on") || strings.HasSuffix(a.Key, "click")
		isHook := a.Key == "class" || strings.HasPrefix(a.Key, "data-") && !strings.ContainsAny(value, " /")
		switch {
		case slices.Contains(words, "confirm"),
			slices.Contains(words, "method") && value != "get",
			len(words) > 1 && slices.Contains([]string{"post", "put", "patch", "delete"}, words[len(words)-1]),
			(isScript || isHook) && strings.Contains(value, "confirm"),
			isScript && strings.Contains(value, "submit"):
			return a.Key
		}
	}
	return ""
}

// role weighs the evidence, strongest first.
func (l *placedLink) role(page *url.URL) Role {
	switch {
	case l.inWrittenText:
		return Prose
	case l.inPager || hint.HasWord(Attr(l.Node, "rel"), "next", "prev", "previous") || l.saysPage(page):
		return Pager
	case l.isRepeated(), l.actsOnOneRecord(page):
		return Button
	case l.inMenu && !l.inHeading:
		return Menu
	case l.isDrawnAsButton():
		return Button
	case l.namesRecord():
		return Record
	case l.narrowsList(page):
		return Filter
	case l.inMenu || l.isInPlainMenu():
		return Menu
	case l.block.words >= minProseWords && !l.hasOwnLine():
		return Prose
	}
	return Loose
}

// saysPage reports whether l keeps to its page's path, and says "Next", "Next page" or
// the number that it gives as page.
func (l *placedLink) saysPage(page *url.URL) bool {
	if l.URL.Path != page.Path {
		return false
	}
	said := strings.Join(text.Words(l.Label), " ")
	isNumber := len(l.series.rows) < 2 && address.IsID(l.Label) && l.URL.Query().Get("page") == l.Label
	return isNumber || l.series.second == nil && (said == "next" || said == "next page")
}

// minProseWords is how many words around a link make it part of a sentence.
const minProseWords = 4

// hasOwnLine reports whether l follows a line break or a block, and has no text after it in
// the page's own body.
func (l *placedLink) hasOwnLine() bool {
	before, after := l.Node.PrevSibling, l.Node.NextSibling
	for isBlank(before) {
		before = before.PrevSibling
	}
	for isBlank(after) {
		after = after.NextSibling
	}
	endsLine := after == nil || Is(after, atom.Br) || IsBlock(after)
	return Is(l.Node.Parent, atom.Body, atom.Main) && (Is(before, atom.Br) || before != nil && IsBlock(before)) && endsLine
}

func isBlank(n *html.Node) bool {
	return n != nil && n.Type == html.TextNode && strings.TrimSpace(n.Data) == ""
}

// isRepeated reports whether the same label, or a bare icon, leads elsewhere in
// another row. A few records of a long list may share a title, though.
func (l *placedLink) isRepeated() bool {
	s := l.series
	repeats := len(s.byWording[l.wording])
	switch {
	case repeats < 2:
		return false
	case !l.leadsRow || !hasLetterOrDigit(l.Text):
		return true
	}
	return 2*repeats >= len(s.addresses) || 2*len(s.byWording) <= len(s.addresses)
}

// actsOnOneRecord reports whether l is one of several things to do with a
// record: the page's own, or one that its siblings name too.
func (l *placedLink) actsOnOneRecord(page *url.URL) bool {
	if l.record == "" || l.inHeading || l.inFilter {
		return false
	}
	isPageItself := l.URL.RequestURI() == page.RequestURI()
	return l.record == recordOf(page) && !isPageItself || len(l.series.byRecord[l.listed()]) > 1
}

func (l *placedLink) isDrawnAsButton() bool {
	return Attr(l.Node, "role") == "button" || hint.HasWord(Attr(l.Node, "class"), "btn", "button")
}

// minVariedRows is how many rows must word a link differently before it is taken
// for a name. A switch has two wordings.
const minVariedRows = 3

// namesRecord reports whether l is what its row is called.
func (l *placedLink) namesRecord() bool {
	s := l.series
	switch {
	case !hasLetterOrDigit(l.Text):
		const minThumbnails = 6 // a few rows may each show another state
		return l.wording != "" && len(s.addresses) >= minThumbnails && len(s.byWording) == len(s.addresses)
	case l.inHeading, l.isOwnID():
		return true
	case Is(l.block.node, atom.P) && l.block.words >= minProseWords:
		return false
	case l.row != nil && l.row.marked && l.isCalledName():
		return true
	case l.row == nil: // lines of links
		isSentence := l.block.words >= minProseWords*len(s.addresses)
		return !isSentence && (len(s.byRecord) > 1 || len(s.addresses) >= minVariedRows && l.isSpelledInAddress())
	case !l.leadsRow:
		return strings.ContainsFunc(l.wording, unicode.IsLetter) && len(s.rows) >= minVariedRows
	case len(s.rows) > 1:
		return true
	}
	fillsRow := len(l.Text) >= l.row.longest && l.record != ""
	return l.row.marked && (fillsRow || l.isSpelledInAddress() || l.isUnderName())
}

// isCalledName reports whether l's class says that it is a name, and its address spells that name.
func (l *placedLink) isCalledName() bool {
	label, last := text.Words(l.Text), text.Words(path.Base(l.URL.Path))
	isSpelled := len(label) <= len(last) && slices.Equal(label, last[:len(label)])
	return isSpelled && slices.Contains(text.Words(Attr(l.Node, "class")), "name")
}

var isActionsName = text.Set(`action actions aktion aktionen operations options tools`)

// isUnderName reports whether l fills the first cell of a table's only record, under
// a header that names a value. A column of buttons has no such name.
func (l *placedLink) isUnderName() bool {
	cell := l.block.node
	if !Is(cell, atom.Td) || elementBeside(cell, previous) != nil || l.block.words > 0 || l.block.links > 1 {
		return false
	}
	rows := Rows(cell.Parent.Parent.Parent)
	if len(rows) != 2 || len(Cells(rows[0])) < 2 || !isHeaderRow(rows[0]) {
		return false
	}
	name := text.Words(Text(Cells(rows[0])[0]))
	return len(name) > 0 && !isActionsName(name...)
}

// isOwnID reports whether l's label is the number in its address, as in #17, or
// a long one of its own, as a ticket's is.
func (l *placedLink) isOwnID() bool {
	const minSerial = 5 // a count of votes is shorter
	label, s := strings.Trim(l.Text, "#. "), l.series
	isSerial := len(label) >= minSerial && text.IsDigits(label) &&
		len(s.rows) >= minVariedRows && len(s.byWording) == len(s.addresses)
	isListedID := len(s.rows) >= minVariedRows && len(s.byWording) == len(s.addresses) &&
		slices.Contains(strings.Split(l.record, "/"), label) // beside a year's or a shop's
	return l.record != "" && (label == l.record || isSerial || isListedID)
}

func (l *placedLink) isSpelledInAddress() bool {
	label := strings.Join(text.Words(l.Text), "-")
	return label != "" && strings.HasSuffix(strings.Join(text.Words(l.URL.Path), "-"), label)
}

// narrowsList reports whether l is one of several choices of how to see its page.
func (l *placedLink) narrowsList(page *url.URL) bool {
	if l.URL.Path != page.Path || address.HasBareName(l.URL) {
		return false
	}
	isChoice := len(l.series.addresses) > 1 && l.row == nil && recordOf(page) == ""
	return l.inFilter || Is(l.block.node, atom.Th) || isChoice
}

// minPlainMenu is how many links side by side make a menu without any markup.
const minPlainMenu = 3

func (l *placedLink) isInPlainMenu() bool {
	if l.record != "" || !hasLetterOrDigit(l.Text) {
		return false
	}
	if l.block.words > 0 { // such as the heading of a menu that has a frame to itself
		isWholePage := l.block.node == nil || Is(l.block.node, atom.Body)
		return isWholePage && l.block.links >= max(minPlainMenu, l.block.words)
	}
	isListItem := Is(l.block.node, atom.Li)
	return l.block.links >= minPlainMenu || isListItem && l.series.neighbours >= minPlainMenu
}

// matchShapes gives each link that has no role of its own a sibling, if the page
// has a record or a menu entry with an address of its shape.
func matchShapes(links []Evidence) {
	known := map[string]*url.URL{}
	for _, e := range links {
		switch e.Role {
		case Menu:
			known[shapeOf(e.URL, -1)] = e.URL
		case Record:
			known[shapeOf(e.URL, -1)] = e.URL
			known[shapeOf(e.URL, onlyDifference(e.URL, e.Sibling))] = e.URL
		}
	}
	for i := range links {
		e := &links[i]
		if e.Role != Loose && e.Role != Prose {
			continue
		}
		for free := -1; free < min(len(partsOf(e.URL)), maxFreePart) && e.Sibling == nil; free++ {
			e.Sibling = known[shapeOf(e.URL, free)]
		}
	}
}

// maxFreePart bounds the parts of an address that are tried for a record's name.
const maxFreePart = 12
