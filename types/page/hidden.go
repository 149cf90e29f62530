package page

import (
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/page/hint"
	"github.com/itda-go/itda/types/text"
)

// IsHidden reports whether n is an element that its own markup keeps from view.
// [Page.Hides] also knows the page's style sheets.
func IsHidden(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Head, atom.Title, atom.Script, atom.Style, atom.Template, atom.Noscript,
		atom.Iframe, atom.Noframes, atom.Noembed, atom.Desc:
		return true
	case atom.Dialog:
		if !HasAttr(n, "open") {
			return true
		}
	}
	for _, a := range n.Attr {
		switch {
		case a.Key == "hidden" && a.Val != "until-found":
			return true
		case a.Key == "style" && readStyle(a.Val).hides(n):
			return true
		}
	}
	return false
}

// A style is what some CSS declarations do to whether text can be seen.
type style struct {
	removed     bool // display: none
	invisible   bool // visibility: hidden
	displayed   bool // any other display or visibility
	transparent bool
	shrunk      bool // scaled to nothing
	opaque      bool
	animated    bool
	offScreen   bool
	flat        bool // no height or width to speak of
	clips       bool
	clippedAway bool
	tinyText    bool

	color, background string
}

const (
	offScreenPixels = -999
	tinyPixels      = 1
)

var clipsAll = text.Pattern(`^(?:rect\((?:[01](?:px)?[, ]*){4}|inset\((?:50|100)%)\)`)

func readStyle(declarations string) style {
	var s style
	for declaration := range strings.SplitSeq(strings.ToLower(declarations), ";") {
		property, value, _ := strings.Cut(declaration, ":")
		value = strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(value), "!important"))
		s.declare(strings.TrimSpace(property), value)
	}
	return s
}

func (s *style) declare(property, value string) {
	switch property {
	case "display":
		s.removed = value == "none"
		s.displayed = !s.removed
	case "visibility":
		s.invisible = value == "hidden" || value == "collapse"
		s.displayed = s.displayed || !s.invisible
	case "opacity":
		s.transparent = isAtMost(value, 0)
		s.opaque = !s.transparent
	case "transform":
		s.shrunk = value == "scale(0)"
		s.animated = s.animated || !s.shrunk
	case "transition", "transition-property", "animation", "animation-name", "will-change":
		s.animated = true
	case "left", "top", "right", "text-indent", "margin-left":
		s.offScreen = s.offScreen || isAtMost(value, offScreenPixels)
	case "height", "max-height", "width", "max-width":
		s.flat = s.flat || isTiny(value)
	case "overflow", "overflow-y":
		s.clips = value == "hidden" || value == "clip"
	case "clip", "clip-path":
		s.clippedAway = clipsAll().MatchString(value)
	case "font-size":
		s.tinyText = isTiny(value)
	case "color":
		s.color = value
	case "background", "background-color":
		s.background = value
	}
}

// hides reports whether s keeps n from view. What is transparent and animated
// is about to fade in. The size and color of text are often set again further
// in, so they count only for text that nothing else could style.
func (s style) hides(n *html.Node) bool {
	staysTransparent := (s.transparent || s.shrunk) && !s.animated && !isAnimated(n)
	return s.hidesBox() || staysTransparent || s.blanksText() && (holdsText(n) || !mayRestyle(n))
}

func (s style) hidesBox() bool {
	return s.removed || s.invisible || s.offScreen || s.clippedAway || s.flat && s.clips
}

func (s style) blanksText() bool {
	blendsIn := s.color != "" && s.color == s.background
	return s.tinyText || blendsIn || s.color == "transparent" && s.background == ""
}

// isAnimated reports whether n has the kind of attribute or class by which scripts find what to reveal.
func isAnimated(n *html.Node) bool {
	for _, a := range n.Attr {
		if strings.HasPrefix(a.Key, "data-") {
			return true
		}
	}
	return hint.IsNamed(n, "animate", "animated", "animation", "fade", "reveal", "scroll")
}

func holdsText(n *html.Node) bool {
	for child := range n.ChildNodes() {
		if child.Type == html.TextNode && strings.TrimSpace(child.Data) != "" {
			return true
		}
	}
	return false
}

// mayRestyle reports whether anything in n could have a style of its own.
func mayRestyle(n *html.Node) bool {
	const maxNodes = 20
	nodes := 0
	for inner := range n.Descendants() {
		if nodes++; nodes > maxNodes || len(inner.Attr) > 0 {
			return true
		}
	}
	return n.FirstChild == nil // a picture or a control has no text to hide
}

func isTiny(length string) bool {
	return isAtMost(length, 0) || strings.HasSuffix(length, "px") && isAtMost(length, tinyPixels)
}

// isAtMost compares a CSS number, whatever its unit, with limit.
func isAtMost(value string, limit float64) bool {
	number, err := strconv.ParseFloat(strings.TrimRight(value, "%abcdefghijklmnopqrstuvwxyz"), 64)
	return err == nil && number <= limit
}
