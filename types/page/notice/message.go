package notice

import (
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/text"
	"github.com/itda-go/itda/types/words"
)

// A Message is a short line that a page says in its own voice, whatever its markup.
type Message struct {
	Text string
	Node *html.Node // the block that holds it
}

var (
	popupNames = words.NewList(`modal* popup dialog popover tooltip hidden d_none`)

	failurePhrases = words.NewList(`went_wrong an_error internal_error error_occurred try_again_later timed_out
		temporarily_unavailable currently_unavailable has_failed search_failed query_failed request_failed failed_to
		unable_to could_not_be_loaded could_not_be_saved could_not_be_completed could_not_load could_not_save
		could_not_connect was_not_saved fehlgeschlagen 실패했 오류가_발생 失敗しました`)
)

// Messages returns the short lines of p, in page order. It leaves out the site's
// frame, controls, links, column headings and pop-ups.
func Messages(p *page.Page) []Message {
	var messages []Message
	collectMessages(p.Root, &messages)
	return messages
}

func collectMessages(block *html.Node, messages *[]Message) {
	var line strings.Builder
	endLine := func() {
		said := strings.Join(strings.Fields(line.String()), " ")
		if line.Reset(); said != "" && utf8.RuneCountInString(said) <= noText {
			*messages = append(*messages, Message{Text: said, Node: block})
		}
	}
	var read func(n *html.Node)
	read = func(n *html.Node) {
		for child := range n.ChildNodes() {
			switch {
			case child.Type == html.TextNode:
				line.WriteString(child.Data)
			case child.Type != html.ElementNode || page.IsHidden(child) || isFrame(child) || isPopup(child):
			case page.Is(child, atom.A) && page.Is(block, atom.P): // part of a sentence
				read(child)
			case isValueOrControl(child) || page.Is(child, atom.Th, atom.Label):
				line.WriteByte(' ')
			case page.IsBlock(child):
				endLine()
				collectMessages(child, messages)
			default:
				read(child)
			}
		}
	}
	read(block)
	endLine()
}

// isPopup reports whether n is markup that a script shows only when it is wanted.
func isPopup(n *html.Node) bool {
	if page.Is(n, atom.Html, atom.Body) {
		return false
	}
	role := page.Attr(n, "role")
	return role == "dialog" || role == "alertdialog" || words.Of(page.Attr(n, "class")).Has(popupNames)
}

// InPopup reports whether n is within markup that waits for a script to show it,
// as the "Are you sure?" box of a list's Delete buttons does.
func InPopup(n *html.Node) bool { return isPopup(n) || isWithin(n, isPopup) }

// OfOtherForm reports whether n is in or just after a small form that has none of
// the fields which were sent. Many pages hold a newsletter box's errors ready.
func OfOtherForm(n *html.Node, wasSent func(field string) bool) bool {
	box := formBeside(n)
	if box == nil || measure(box, nothing).text > littleText {
		return false
	}
	hasFields := false
	for control := range box.Descendants() {
		if name := page.Attr(control, "name"); name != "" && page.Is(control, atom.Input, atom.Select, atom.Textarea) {
			if wasSent(name) {
				return false
			}
			hasFields = hasFields || page.Attr(control, "type") != "hidden"
		}
	}
	return hasFields
}

// formBeside returns the form that holds n, or that shares a small wrapper with it.
func formBeside(n *html.Node) *html.Node {
	const maxDistance, maxWrapperText = 3, 2 * noText
	distance := 0
	for above := range n.Ancestors() {
		if page.Is(above, atom.Form) {
			return above
		}
		distance++
		isWrapper := distance <= maxDistance && page.Is(above, atom.Div) && page.Is(firstElement(above), atom.Form)
		if isWrapper && measure(above, nothing).text <= maxWrapperText {
			return firstElement(above)
		}
	}
	return nil
}

func firstElement(n *html.Node) *html.Node {
	for child := range n.ChildNodes() {
		if child.Type == html.ElementNode {
			return child
		}
	}
	return nil
}

// SaysFailure reports whether m says that the request failed. "Failed" or
// "Errors" alone may be the name of a list.
func (m Message) SaysFailure() bool {
	label, _, isLabelled := strings.Cut(m.Text, ":")
	isPhrase := len(text.Words(m.Text)) > 1
	return words.Of(m.Text).Has(failurePhrases) ||
		isPhrase && isOnlyFailure(m.Text) ||
		isPhrase && isLabelled && strings.EqualFold(label, "error")
}

// DemandsSignIn reports whether m tells the visitor to sign in.
func (m Message) DemandsSignIn() bool { return words.Of(m.Text).Has(signInDemands) }

// OffersSignIn reports whether p has a form or a link for signing in, as the
// pages that a site shows to guests do.
func OffersSignIn(p *page.Page) bool {
	return signInBox(p) != nil || slices.ContainsFunc(p.Links(), func(link page.Link) bool {
		return words.Of(link.Text).Is(words.SignIn)
	})
}
