package page

import (
	"bytes"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// OpenForms returns, for each control, the form whose tag was open in the source
// where the control stands. A browser gives the control to that form even if the
// parser has put it elsewhere, as it does when a form starts between a table's rows.
//
// It reads those tags again, so call it only if a form seems to have lost controls.
func (p *Page) OpenForms() map[*html.Node]*html.Node {
	// The tree does not say which tag an element came from. Those that are written
	// alike are taken in order.
	alike := map[string][]*html.Node{}
	for _, n := range p.Elements(atom.Form, atom.Input, atom.Select, atom.Textarea, atom.Button) {
		key := tagKey(n.Data, n.Attr)
		alike[key] = append(alike[key], n)
	}
	take := func(t html.Token) *html.Node {
		key := tagKey(t.Data, t.Attr)
		elements := alike[key]
		if len(elements) == 0 {
			return nil
		}
		alike[key] = elements[1:]
		return elements[0]
	}

	owners := map[*html.Node]*html.Node{}
	var open *html.Node
	templates := 0
	z := html.NewTokenizer(bytes.NewReader(p.formTags))
	for kind := z.Next(); kind != html.ErrorToken; kind = z.Next() {
		t, ends := z.Token(), kind == html.EndTagToken
		switch {
		case t.DataAtom == atom.Template && ends:
			templates = max(0, templates-1)
		case t.DataAtom == atom.Template:
			templates++
		case ends && t.DataAtom == atom.Form && templates == 0:
			open = nil
		case ends:
		case templates > 0:
			take(t)
		case t.DataAtom == atom.Form:
			if open == nil { // the parser drops a form inside another
				open = take(t)
			}
		default:
			if control := take(t); control != nil && open != nil {
				owners[control] = open
			}
		}
	}
	return owners
}

func concernsForms(tag atom.Atom) bool {
	switch tag {
	case atom.Form, atom.Input, atom.Select, atom.Textarea, atom.Button, atom.Template:
		return true
	}
	return false
}

func tagKey(tag string, attributes []html.Attribute) string {
	parts := make([]string, len(attributes))
	for i, a := range attributes {
		parts[i] = a.Key + "=" + a.Val
	}
	slices.Sort(parts)
	return tag + "\x00" + strings.Join(parts, "\x00")
}
