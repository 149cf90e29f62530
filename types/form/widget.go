package form

import (
	"cmp"
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/words"
)

// A widget is a tick or a list that has no name, and so is never sent. Its script
// copies what is chosen into a hidden control beside it.

// revealWidgets makes a select of each hidden control that stands behind a widget.
func revealWidgets(controls []*control) {
	for _, sent := range controls {
		if sent.kind != "hidden" || sent.name == "" || IsIntent(sent.name) || sent.node.DataAtom != atom.Input {
			continue
		}
		parts := partsBeside(sent.node)
		choices, label := tickAmong(parts, sent.values[0])
		if words.Of(sent.name).Has(idWords) { // a tick beside a row's id selects that row
			choices = nil
		}
		if choices == nil {
			choices, label = optionsAmong(parts, sent.values[0]), textBeside(sent.node.Parent, previous)
		}
		if choices != nil {
			sent.kind, sent.choices, sent.label = "select", choices, tidy(label)
		}
	}
}

var idWords = words.NewList(`id ids`)

// partsBeside returns the elements that share a small wrapper with hidden, if it is
// the only one there that is sent.
func partsBeside(hidden *html.Node) []*html.Node {
	const maxNodes = 2000
	var parts []*html.Node
	if page.Is(hidden.Parent, atom.Form) {
		return nil
	}
	visited := 0
	for n := range hidden.Parent.Descendants() {
		isSent := page.Is(n, atom.Input, atom.Select, atom.Textarea) && page.Attr(n, "name") != ""
		// A button that sends the form may have a menu of what to do next.
		sends := page.Is(n, atom.Input, atom.Button) && kindOf(n) == "submit"
		if visited++; visited > maxNodes || isSent && n != hidden || sends {
			return nil
		}
		if n.Type == html.ElementNode {
			parts = append(parts, n)
		}
	}
	return parts
}

// The values that stand for no tick and for one.
var tickValues = [][2]string{{"0", "1"}, {"false", "true"}}

// tickAmong returns the choices and the label of the one tick among parts, if value says what that shows.
func tickAmong(parts []*html.Node, value string) ([]Choice, string) {
	ticks := slices.DeleteFunc(slices.Clone(parts), func(n *html.Node) bool {
		role := cmp.Or(page.Attr(n, "role"), page.Attr(n, "type"))
		return role != "switch" && role != "checkbox"
	})
	if len(ticks) != 1 || page.HasAttr(ticks[0], "disabled") {
		return nil, ""
	}
	tick := ticks[0]
	for _, pair := range tickValues {
		if value == pair[1] || value == pair[0] && !isTicked(tick) { // a script may have yet to tick it
			label := cmp.Or(page.Attr(tick, "aria-label"), textBeside(tick, next), textBeside(tick, previous))
			return []Choice{{Value: pair[0], Label: "false"}, {Value: pair[1], Label: "true"}}, label
		}
	}
	return nil, ""
}

// optionsAmong returns the choices that parts offer, if value is one of them or none.
func optionsAmong(parts []*html.Node, value string) []Choice {
	const fewest = 2
	var choices []Choice
	for _, n := range parts {
		if page.HasAttr(n, "data-value") {
			label, _ := shortText(n)
			choices = append(choices, Choice{Value: page.Attr(n, "data-value"), Label: tidy(label)})
		}
	}
	isOffered := slices.ContainsFunc(choices, func(c Choice) bool { return c.Value == value })
	switch {
	case len(choices) < fewest, !isOffered && value != "":
		return nil
	case !isOffered:
		return append([]Choice{{}}, choices...)
	}
	return choices
}
