package form

import (
	"net/http"
	"path"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/words"
)

// MethodOverride returns the PUT, PATCH or DELETE that f's _method field asks for, or "".
func (f *Form) MethodOverride() string {
	if field := f.Field("_method"); field != nil {
		switch method := strings.ToUpper(field.Text()); method {
		case http.MethodPut, http.MethodPatch, http.MethodDelete:
			return method
		}
	}
	return ""
}

// Overwrites reports whether pressing b, which may be nil, plainly saves f over a
// record that exists. It does not rely on values that scripts may fill in.
func (f *Form) Overwrites(b *Button) bool {
	if b != nil && b.Kind == Delete {
		return false
	}
	if method := f.MethodOverride(); method != "" {
		return method != http.MethodDelete
	}
	p := newPress(f, b)
	says := p.label + p.command + words.Of(path.Base(f.page.URL.Path))
	for name, values := range f.page.URL.Query() {
		if IsIntent(name) {
			says += words.Of(values...)
		}
	}
	switch {
	case says.Has(words.Edit):
		return true
	case says.Has(words.New):
		return false
	}
	isAtEditPage := p.staysOnPage() && words.Of(f.page.URL.Path).Has(words.Edit) // as /edit/7 is
	return isAtEditPage || p.label.Has(words.Save) && (f.HasText() || p.namesRecord())
}

// namesRecord reports whether p sends an id, in a field or at the end of its address.
func (p *press) namesRecord() bool {
	if id := p.Field("id"); id != nil && !id.IsEmpty() {
		return true
	}
	return p.target.URL != nil && strings.Trim(path.Base(p.target.URL.Path), "0123456789") == ""
}

// Adds reports whether f says that it makes a record: on its button, in its markup
// or its address, or in the heading that it starts with or stands under.
func (f *Form) Adds() bool {
	p := newPress(f, f.MainButton())
	said := p.label + p.markup + p.command + words.Of(f.heading())
	return said.Has(words.New) && !p.label.Has(words.Edit)
}

// heading returns the title of f, or of the dialog or box that it is in.
func (f *Form) heading() string {
	for n := range f.Node.Descendants() {
		if page.IsHeading(n) || page.Is(n, atom.Legend) {
			return page.Text(n)
		}
	}
	return textBeside(&html.Node{Parent: f.Node.Parent, PrevSibling: f.Node.PrevSibling}, previous)
}
