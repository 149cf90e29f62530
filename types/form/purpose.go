package form

import (
	"path"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/words"
)

// A Purpose is what a form is for.
type Purpose string

// The purposes of a form.
const (
	Search Purpose = "search"  // only asks
	SignIn Purpose = "sign-in" // lets a person into an account that exists
	Change Purpose = "change"  // may change the site; any form in doubt
)

// Purpose returns what f is for, when its main button is pressed.
func (f *Form) Purpose() Purpose { return f.PurposeOf(f.MainButton()) }

// PurposeOf returns what pressing b does, which may be nil. One form can have a
// button that filters a list and another that deletes from it.
func (f *Form) PurposeOf(b *Button) Purpose {
	p := newPress(f, b)
	switch {
	case p.signsIn():
		return SignIn
	case !p.showsChange() && p.showsSearch():
		return Search
	}
	return Change
}

// A press is a form with one of its buttons, and what the two say of themselves.
type press struct {
	*Form
	button *Button // may be nil
	target Target

	label        words.Phrase // on the button
	buttonMarkup words.Phrase // the button's name, id, classes and image
	markup       words.Phrase // the form's name, id and classes
	path         words.Phrase // where it goes, unless that is only the page that it is on
	command      words.Phrase // the end of that path, and the values of fields such as "action"
}

func newPress(f *Form, b *Button) *press {
	p := &press{Form: f, button: b, target: f.Target(b)}
	p.markup = markupOf(f.Node)
	if b != nil {
		p.label = words.Of(b.Label)
		p.buttonMarkup = markupOf(b.Node) + words.Of(b.Value, path.Base(page.Attr(b.Node, "src")))
	}
	if u := p.target.URL; u != nil {
		if !p.staysOnPage() {
			p.path = words.Of(u.Path)
			p.command = words.Of(path.Base(u.Path))
		}
		for name, values := range u.Query() {
			if IsIntent(name) {
				p.command += words.Of(values...)
			}
		}
	}
	for _, field := range f.Fields {
		if field.Type == "hidden" && IsIntent(field.Name) {
			p.command += words.Of(field.Values...)
		}
	}
	return p
}

// unspoken returns what p says outside its labels.
func (p *press) unspoken() words.Phrase { return p.markup + p.buttonMarkup + p.path + p.command }

func (p *press) staysOnPage() bool {
	to, from := p.target.URL, p.page.URL
	return to != nil && to.Host == from.Host && strings.TrimSuffix(to.Path, "/") == strings.TrimSuffix(from.Path, "/")
}

// typedFields returns the lines of text that a person fills in.
func (f *Form) typedFields() []*Field {
	return f.fieldsOf("text", "search", "email", "tel", "number", "url")
}

// asksForContent reports whether f takes a text or a file. A captcha's text area does not count.
func (f *Form) asksForContent() bool {
	return slices.ContainsFunc(f.controls, func(c *control) bool {
		return (c.kind == "textarea" || c.kind == "file") && !markupOf(c.node).Has(captchaWords)
	})
}

// called returns all that field is called, by its label and in its markup.
func (field *Field) called() words.Phrase {
	return words.Of(field.Name, field.Label, page.Attr(field.Node, "id"), page.Attr(field.Node, "placeholder"))
}

func markupOf(n *html.Node) words.Phrase {
	return words.Of(page.Attr(n, "id"), page.Attr(n, "name"), page.Attr(n, "class"), page.Attr(n, "aria-label"))
}
