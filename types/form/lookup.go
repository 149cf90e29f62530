package form

import (
	"strings"

	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/text"
)

// A box that suggests values as a person types is often two controls: one in view,
// which has no name and so is never sent, and a hidden one that its script fills.

// revealLookups makes a line of text of each hidden control that stands behind such a box.
func revealLookups(controls []*control) {
	for i := 1; i < len(controls); i++ {
		box, sent := controls[i-1], controls[i]
		if box.kind == "hidden" {
			box, sent = sent, box
		}
		if !box.standsFor(sent) {
			continue
		}
		shown, value := box.values[0], sent.values[0]
		said := text.Words(sent.name)
		sent.kind, sent.label, sent.unseen = "text", box.label, box.unseen
		sent.takesID = shown != value || said[len(said)-1] == "id"
	}
}

// standsFor reports whether c is a box without a name, whose id goes on from the hidden one's.
func (c *control) standsFor(hidden *control) bool {
	id := page.Attr(hidden.node, "id")
	isBox := c.name == "" && (c.kind == "text" || c.kind == "search") && !c.disabled && !page.HasAttr(c.node, "readonly")
	isSent := hidden.kind == "hidden" && len(text.Words(hidden.name)) > 0 && id != ""
	return isBox && isSent && strings.HasPrefix(page.Attr(c.node, "id"), id)
}
