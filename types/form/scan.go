package form

import (
	"cmp"
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/page"
)

// A scanner finds a page's forms, controls and labels in one walk.
type scanner struct {
	forms     []*Form
	controls  []*control
	byID      map[string]*html.Node     // the first element with each id
	labelFor  map[string]*html.Node     // by the id that it names
	wrapped   map[*html.Node]*html.Node // the first control inside each label
	openForms map[*html.Node]*html.Node // by control, on a page that needs it
}

// A context is what an element takes from those around it.
type context struct {
	form, label *html.Node
	disabled    bool
	unseen      bool
}

func scan(p *page.Page) []*Form {
	s := scanner{
		byID:     map[string]*html.Node{},
		labelFor: map[string]*html.Node{},
		wrapped:  map[*html.Node]*html.Node{},
	}
	s.walk(p.Root, context{})
	if s.hasStrays() {
		s.openForms = p.OpenForms()
	}
	byNode := map[*html.Node]*Form{}
	for _, f := range s.forms {
		f.page, f.scanner = p, &s
		byNode[f.Node] = f
	}
	for _, c := range s.controls {
		if f := byNode[s.owner(c)]; f != nil {
			c.label = s.labelOf(c)
			f.controls = append(f.controls, c)
		}
	}
	for _, f := range s.forms {
		f.build()
	}
	return s.forms
}

func (s *scanner) owner(c *control) *html.Node {
	if page.HasAttr(c.node, "form") {
		return s.byID[page.Attr(c.node, "form")]
	}
	return cmp.Or(s.openForms[c.node], c.form)
}

// hasStrays reports whether broken markup may have parted controls from their form.
func (s *scanner) hasStrays() bool {
	isEmpty := func(f *Form) bool { return f.Node.FirstChild == nil }
	isOutside := func(c *control) bool { return c.form == nil && (c.name != "" || c.submits()) }
	return len(s.forms) > 0 && (slices.ContainsFunc(s.forms, isEmpty) || slices.ContainsFunc(s.controls, isOutside))
}

func (s *scanner) walk(parent *html.Node, around context) {
	closedOff := page.Is(parent, atom.Fieldset) && page.HasAttr(parent, "disabled")
	sawLegend := false
	for n := range parent.ChildNodes() {
		if n.Type != html.ElementNode || n.DataAtom == atom.Template {
			continue
		}
		isFirstLegend := n.DataAtom == atom.Legend && !sawLegend
		sawLegend = sawLegend || isFirstLegend
		inside := around
		inside.disabled = around.disabled || closedOff && !isFirstLegend
		s.walk(n, s.visit(n, inside))
	}
}

// visit notes n, and returns the context of what it holds.
func (s *scanner) visit(n *html.Node, in context) context {
	if id := page.Attr(n, "id"); id != "" && s.byID[id] == nil {
		s.byID[id] = n
	}
	if n.Namespace != "" {
		return in
	}
	in.unseen = in.unseen || page.IsHidden(n)
	switch n.DataAtom {
	case atom.Form:
		s.forms = append(s.forms, &Form{Node: n})
		in.form = n
		in.unseen = false // a form that is hidden as a whole is a click away
	case atom.Label:
		in.label = n
		if id := page.Attr(n, "for"); id != "" && s.labelFor[id] == nil {
			s.labelFor[id] = n
		}
	case atom.Input, atom.Select, atom.Textarea, atom.Button:
		c := newControl(n, in)
		s.controls = append(s.controls, c)
		if in.label != nil && s.wrapped[in.label] == nil && c.kind != "hidden" {
			s.wrapped[in.label] = n
		}
	default:
		if isCustomControl(n) {
			s.controls = append(s.controls, newControl(n, in))
		}
	}
	return in
}

// build makes f's fields and buttons from its controls.
func (f *Form) build() {
	untickEarlierRadios(f.controls)
	revealLookups(f.controls)
	revealWidgets(f.controls)
	var enabled []*control
	var names []string
	byName := map[string][]*control{}
	for _, c := range f.controls {
		if c.disabled {
			continue
		}
		enabled = append(enabled, c)
		switch {
		case c.submits():
			f.Buttons = append(f.Buttons, newButton(c))
		case c.name != "" && !c.isButton():
			if byName[c.name] == nil {
				names = append(names, c.name)
			}
			byName[c.name] = append(byName[c.name], c)
		}
	}
	f.controls = enabled
	for _, name := range names {
		f.Fields = append(f.Fields, newField(byName[name]))
	}
	assignButtonIDs(f.Buttons)
}

// untickEarlierRadios leaves only the last ticked button of each group ticked.
func untickEarlierRadios(controls []*control) {
	ticked := map[string]*control{}
	for _, c := range controls {
		if c.kind != "radio" || c.values == nil {
			continue
		}
		if earlier := ticked[c.name]; earlier != nil {
			earlier.values = nil
		}
		ticked[c.name] = c
	}
}
