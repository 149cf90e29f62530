package form

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/text"
	"github.com/itda-go/itda/types/words"
)

// A Kind says what pressing a button does.
type Kind string

// The kinds of button.
const (
	Save    Kind = "save"    // does what the form is for, whatever that is
	Preview Kind = "preview" // shows what would be saved, and saves nothing
	Cancel  Kind = "cancel"
	Delete  Kind = "delete"
)

// A Button sends its form.
type Button struct {
	ID          string // unique in its form: its name, "name=value", its label or its position
	Node        *html.Node
	Name, Value string // what it adds to the form, if it has a name
	Label       string
	Kind        Kind
	Unseen      bool
}

func newButton(c *control) *Button {
	b := &Button{Node: c.node, Name: c.name, Value: c.values[0], Label: c.label, Unseen: c.unseen}
	b.Kind = kindOfButton(b)
	return b
}

// kindOfButton goes by the label, and then by the markup, which is often in
// English when the label is not.
func kindOfButton(b *Button) Kind {
	markup := b.Name + " " + b.Value + " " + page.Attr(b.Node, "id") + " " + page.Attr(b.Node, "formaction")
	for _, said := range []words.Phrase{words.Of(b.Label), words.Of(markup)} {
		switch {
		case said.Has(words.Delete):
			return Delete
		case said.Has(words.Save): // also "Save and close"
			return Save
		case said.Has(previewWords):
			return Preview
		case said.Is(cancelWords): // but "Cancel order" and "Close issue" act
			return Cancel
		}
	}
	if words.Of(b.Name).Is(cancelWords) {
		return Cancel
	}
	return Save
}

// says returns b's label, or its markup if it has none.
func (b *Button) says() words.Phrase {
	if label := words.Of(b.Label); !label.IsEmpty() {
		return label
	}
	return markupOf(b.Node)
}

func assignButtonIDs(buttons []*Button) {
	nameAndValue := func(b *Button) string {
		if b.Name == "" {
			return ""
		}
		return b.Name + "=" + b.Value
	}
	// Many forms repeat their buttons above and below. Such copies share an ID.
	type effect struct{ name, value, label, action, method string }
	effectOf := func(b *Button) effect {
		return effect{b.Name, b.Value, b.Label, page.Attr(b.Node, "formaction"), page.Attr(b.Node, "formmethod")}
	}
	first := map[effect]*Button{}
	var distinct []*Button
	for _, b := range buttons {
		if first[effectOf(b)] == nil {
			first[effectOf(b)] = b
			distinct = append(distinct, b)
		}
	}
	ids := uniqueNames(distinct,
		func(b *Button) string { return b.Name },
		nameAndValue,
		func(b *Button) string { return b.Label },
	)
	for i, b := range distinct {
		b.ID = cmp.Or(ids[i], "#"+strconv.Itoa(i+1))
	}
	for _, b := range buttons {
		b.ID = first[effectOf(b)].ID
	}
}

// MainButton returns the button that does what the form is for, or nil if it has
// no button. That need not be the first, which Enter would press.
func (f *Form) MainButton() *Button {
	takesPassword := f.Has("password")
	onlyAsks := f.Target(nil).Method == http.MethodGet || f.isSearchBox()
	for _, fits := range []func(*Button) bool{
		func(b *Button) bool { return takesPassword && words.Of(b.Label).Is(words.SignIn) },
		func(b *Button) bool { return onlyAsks && b.Kind == Save && b.says().Has(words.Search) },
		func(b *Button) bool { return !onlyAsks && f.finishes(b) },
		func(b *Button) bool { return !onlyAsks && b.Kind == Save && !b.Unseen && f.followsFields(b) },
		func(b *Button) bool { return b.Kind == Save && !b.Unseen },
		func(b *Button) bool { return b.Kind == Save },
		func(b *Button) bool { return b.Kind == Preview }, // the site offers to save only after one
		func(b *Button) bool { return b.Kind == Delete },
		func(*Button) bool { return true },
	} {
		if i := slices.IndexFunc(f.Buttons, fits); i >= 0 {
			return f.Buttons[i]
		}
	}
	return nil
}

// finishes reports whether b says that it completes f. "Save draft" and "Save and
// add another" give way to a plain Submit or Save, but not to Publish.
func (f *Form) finishes(b *Button) bool {
	sends := func(other *Button) bool { return other.says().Is(sendWords) }
	isDetour := b.says().Has(detourWords) && slices.ContainsFunc(f.Buttons, sends)
	return b.Kind == Save && !b.Unseen && b.says().Has(finishWords) && !isDetour
}

// followsFields reports whether nothing to type comes after b. A button amid the
// fields serves the one beside it, as Upload does.
func (f *Form) followsFields(b *Button) bool {
	at := slices.IndexFunc(f.controls, func(c *control) bool { return c.node == b.Node })
	return !slices.ContainsFunc(f.controls[at:], func(c *control) bool {
		return c.kind != "hidden" && !c.isButton() && !c.isBox()
	})
}

// Button returns the button that ref names by its ID, "name=value" or label. For
// an empty ref it returns [Form.MainButton].
func (f *Form) Button(ref string) (*Button, error) {
	if ref == "" {
		return f.MainButton(), nil
	}
	for _, fits := range []func(*Button) bool{
		func(b *Button) bool { return b.ID == ref },
		func(b *Button) bool { return b.Name+"="+b.Value == ref },
		func(b *Button) bool { return strings.EqualFold(b.Label, tidy(ref)) },
	} {
		found := slices.DeleteFunc(slices.Clone(f.Buttons), func(b *Button) bool { return !fits(b) })
		found = slices.CompactFunc(found, func(a, b *Button) bool { return a.ID == b.ID })
		if len(found) == 1 {
			return found[0], nil
		}
	}
	var ids []string
	for _, b := range f.Buttons {
		ids = append(ids, b.ID)
	}
	err := types.Errorf(types.BadRequest, "the form has no single button %q", text.Line(ref, 80))
	if ids == nil {
		return nil, err.Fix("name no button")
	}
	return nil, err.Fix("name one of %s", listed(ids))
}
