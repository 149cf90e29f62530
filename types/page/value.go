package page

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/text"
)

// Shown returns the [Text] of nodes that follow each other. Where they have
// none, it is what their images are called, since an icon often stands for a
// yes, a no or a state. A tick, a cross or a box that only shows one is "yes" or "no".
func Shown(nodes ...*html.Node) string {
	var w lineWriter
	for _, w.skipsIcons = range []bool{true, false} {
		for _, n := range nodes {
			w.gap = w.gap || IsBlock(n)
			w.node(n)
			w.gap = w.gap || IsBlock(n)
		}
		if w.Len() > 0 {
			return w.String()
		}
	}
	for _, n := range nodes {
		w.imageName(n)
		for inner := range Visible(n) {
			w.imageName(inner)
		}
	}
	return w.String()
}

func (w *lineWriter) imageName(n *html.Node) {
	name := ""
	if Is(n, atom.Img, atom.Svg, atom.I) || Attr(n, "role") == "img" {
		name = cmp.Or(Attr(n, "alt"), Attr(n, "aria-label"), Attr(n, "title"))
	}
	w.text(" " + cmp.Or(name, shownState(n)))
}

var (
	isTickIcon  = text.Set(`check checked checkmark ok tick yes`)
	isCrossIcon = text.Set(`close cross remove times x xmark`)
)

// shownState returns "yes" or "no" if n draws one, or "". A box that a form sends,
// or an icon on a button, does something instead.
func shownState(n *html.Node) string {
	if Is(n, atom.Input) && Attr(n, "type") == "checkbox" {
		isSent := (HasAttr(n, "name") || HasAttr(n, "value")) && !HasAttr(n, "disabled")
		return yesOrNo(!isSent && HasAttr(n, "checked"), !isSent)
	}
	if !Is(n, atom.I, atom.Span, atom.Svg) || Is(n.Parent, atom.A, atom.Button) {
		return ""
	}
	classes := text.Words(Attr(n, "class"))
	isIcon := !Is(n, atom.Span) || strings.Contains(Attr(n, "class"), "icon") || slices.Contains(classes, "fa")
	isNoEntry := slices.Contains(classes, "minus") && slices.Contains(classes, "circle")
	return yesOrNo(isIcon && isTickIcon(classes...), isIcon && (isCrossIcon(classes...) || isNoEntry))
}

func yesOrNo(yes, no bool) string {
	switch {
	case yes:
		return "yes"
	case no:
		return "no"
	}
	return ""
}

// Label returns n's text without the marks that follow a label.
func Label(n *html.Node) string { return strings.Trim(Text(n), ":：* ") }

// After returns the value that follows a label: the next cell or block, a
// term's definitions, or the rest of the label's line.
func After(label *html.Node) []*html.Node {
	var value []*html.Node
	for n := label.NextSibling; n != nil; n = n.NextSibling {
		isBlank := n.Type == html.TextNode && strings.Trim(n.Data, ":：\u00a0 \t\r\n") == ""
		switch {
		case n.Type == html.CommentNode, IsHidden(n), value == nil && (isBlank || Is(n, atom.Br) && isTextNext(n)):
		case Is(label, atom.Dt) && (Is(n, atom.Dd) || isBlank):
			if !isBlank {
				value = append(value, n)
			}
		case Is(label, atom.Dt), Is(n, atom.Br), isLikeLabel(n, label):
			return value
		case IsBlock(n) && value == nil:
			return []*html.Node{n}
		case IsBlock(n):
			return value
		default:
			value = append(value, n)
		}
	}
	return value
}

func isTextNext(n *html.Node) bool {
	next := n.NextSibling
	return next != nil && next.Type == html.TextNode && strings.TrimSpace(next.Data) != ""
}

// isLikeLabel reports whether n is the next label, rather than label's value.
func isLikeLabel(n, label *html.Node) bool {
	if n.Type != html.ElementNode || n.Data != label.Data || Attr(n, "class") != Attr(label, "class") {
		return false
	}
	isPlain := Is(n, atom.Td, atom.Div, atom.Span, atom.P) && Attr(n, "class") == ""
	return !isPlain && !Is(n, atom.Td) || strings.HasSuffix(Text(n), ":")
}
