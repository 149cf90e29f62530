// Package htmlform reads the forms of a page as a browser would submit them.
//
// Start with [All], or with [SignIn] for the form that signs a person in.
package htmlform

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
	"golang.org/x/text/encoding/htmlindex"

	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/types/css"
	"github.com/itda-go/itda/types/spec"
)

// A Form is what pressing Enter in a form would send.
type Form struct {
	Node      *html.Node
	Action    *url.URL // nil if it is not a web address
	Method    string   // GET or POST
	Multipart bool
	Charset   string    // "" for UTF-8
	Controls  []Control // those with a name and not disabled; of the buttons, only Submit
	Submit    Control   // the default button, which may have no name; Node is nil without one
}

// A Control is a field of a form. Radio buttons and checkboxes that share a
// name are one control.
type Control struct {
	Node     *html.Node
	Name     string
	Type     string   // an input's type, "select" or "textarea"; "submit" for a button
	Label    string   // what a person sees it called
	Values   []string // what it sends untouched
	Options  []Option // the choices of a select, radio buttons or checkboxes
	Required bool
	Multiple bool // takes several of Options
}

// An Option is one choice of a [Control].
type Option struct{ Value, Label string }

// Value returns the first value that c sends untouched, or "".
func (c Control) Value() string { return cmp.Or(c.Values...) }

// Fields returns what the form sends untouched, in order.
func (f *Form) Fields() []spec.Pair {
	var fields []spec.Pair
	for _, c := range f.Controls {
		for _, value := range c.Values {
			fields = append(fields, spec.Pair{Name: c.Name, Value: value})
		}
	}
	return fields
}

// All returns the forms of a page, in order. A page that does not parse has none.
func All(page *extract.Answer) []*Form {
	doc, err := page.Document()
	if err != nil {
		return nil
	}
	s := scanner{byID: map[string]*Form{}, labels: map[string]*html.Node{}, groups: map[group]int{}}
	s.walk(doc, surroundings{})
	for _, c := range s.controls {
		if id, ok := css.Attr(c.node, "form"); ok {
			c.form = s.byID[id]
		}
		if c.form != nil {
			s.add(c.form, c.node, cmp.Or(s.labels[attr(c.node, "id")], c.label))
		}
	}
	for _, f := range s.forms {
		f.address(page)
	}
	return s.forms
}

type scanner struct {
	forms    []*Form
	byID     map[string]*Form
	labels   map[string]*html.Node // by the id they are for
	controls []surroundings
	groups   map[group]int // where a form's radio buttons or checkboxes are in its Controls
}

type surroundings struct {
	node, label *html.Node
	form        *Form
}

type group struct {
	form *Form
	name string
}

// walk visits what parent holds, and returns the form that is still open after it.
func (s *scanner) walk(parent *html.Node, in surroundings) *Form {
	for n := range parent.ChildNodes() {
		in.node = n
		inner := in
		if n.DataAtom == atom.Template || has(n, "disabled") {
			continue
		}
		switch n.DataAtom {
		case atom.Form:
			inner.form = &Form{Node: n}
			s.forms, s.byID[attr(n, "id")] = append(s.forms, inner.form), inner.form
		case atom.Label:
			if inner.label = n; attr(n, "for") != "" {
				s.labels[attr(n, "for")] = n
			}
		case atom.Input, atom.Select, atom.Textarea, atom.Button:
			s.controls = append(s.controls, in)
		}
		// The parser empties a form that starts between a table's rows. Its
		// controls are those in the rest of the table.
		if open := s.walk(n, inner); n.FirstChild == nil && isTablePart(parent) || isTablePart(n) && n.DataAtom != atom.Table {
			in.form = open
		}
	}
	return in.form
}

func isTablePart(n *html.Node) bool {
	return n.DataAtom == atom.Table || n.DataAtom == atom.Tbody || n.DataAtom == atom.Tr
}

func (s *scanner) add(f *Form, n, label *html.Node) {
	c := newControl(n, label)
	switch c.Type {
	case "button", "reset":
		return
	case "submit", "image":
		if f.Submit.Node != nil {
			return
		}
		if f.Submit = c; c.Type == "image" && c.Name != "" { // it sends where it was clicked
			f.Controls = append(f.Controls,
				Control{Node: n, Name: c.Name + ".x", Type: "submit", Values: []string{"0"}},
				Control{Node: n, Name: c.Name + ".y", Type: "submit", Values: []string{"0"}})
			return
		}
	case "radio", "checkbox":
		if at, ok := s.groups[group{f, c.Name}]; ok {
			first := &f.Controls[at]
			first.Options, first.Values = append(first.Options, c.Options...), append(first.Values, c.Values...)
			first.Multiple, first.Label = c.Type == "checkbox", ""
			return
		}
		if c.Name != "" {
			s.groups[group{f, c.Name}] = len(f.Controls)
		}
	}
	if c.Name != "" {
		f.Controls = append(f.Controls, c)
	}
}

// address settles where and how f is sent, which its button may override.
func (f *Form) address(page *extract.Answer) {
	setting := func(name string) string {
		if f.Submit.Node != nil && has(f.Submit.Node, "form"+name) {
			return attr(f.Submit.Node, "form"+name)
		}
		return strings.TrimSpace(attr(f.Node, name))
	}
	f.Action, f.Method = page.Resolve(cmp.Or(setting("action"), page.URL().String())), http.MethodGet
	switch strings.ToLower(setting("method")) {
	case "post":
		f.Method, f.Multipart = http.MethodPost, strings.EqualFold(setting("enctype"), "multipart/form-data")
	case "dialog":
		f.Action = nil
	}
	if f.Action != nil {
		f.Action.Fragment, f.Action.RawFragment = "", ""
	}
	labels := strings.Fields(strings.ReplaceAll(attr(f.Node, "accept-charset"), ",", " "))
	for _, label := range append(labels, page.Charset()) {
		if encoding, err := htmlindex.Get(label); err == nil {
			if name, _ := htmlindex.Name(encoding); !slices.Contains([]string{"utf-8", "utf-16le", "utf-16be"}, name) {
				f.Charset = name
			}
			return
		}
	}
}

func attr(n *html.Node, name string) string {
	value, _ := css.Attr(n, name)
	return value
}

func has(n *html.Node, name string) bool {
	_, ok := css.Attr(n, name)
	return ok
}
