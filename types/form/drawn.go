package form

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/text"
)

// A form is drawn once its page's scripts have run. They may add values to it, and
// may also take some out until it is sent, as a picker with two boxes does.

// GainsIn reports whether drawn has more of its record than f, as it came: fields for
// people, rows of a list, or values that f lacks.
func (f *Form) GainsIn(drawn *Form) bool {
	return slices.ContainsFunc(drawn.Fields, func(field *Field) bool {
		plain := f.Field(field.Name)
		switch {
		case !field.holdsData():
			return false
		case field.Hidden && !strings.Contains(field.Name, "["): // such as the window's width
			return plain != nil && plain.IsEmpty() && !field.IsEmpty() && plain.isBound()
		case plain == nil:
			return !field.IsEmpty() || !field.Hidden && !field.Unseen && !f.hasWidgetPart(field)
		}
		isReplaced := plain.IsEmpty() || field.HasChoices() && !field.Multiple
		return isReplaced && !slices.Equal(plain.Values, field.Values)
	})
}

func (field *Field) holdsData() bool {
	return !field.IsToken() && field.Type != "password" && field.Type != "file"
}

// hasWidgetPart reports whether part is named after one of f's fields, as groups_old is.
func (f *Form) hasWidgetPart(part *Field) bool {
	return slices.ContainsFunc(f.Fields, func(own *Field) bool { return strings.HasPrefix(part.Name, own.Name+"_") })
}

// AsItCame returns the form of plain, a page whose scripts have not run, that goes
// where f does. It returns nil unless there is just one.
func (f *Form) AsItCame(plain *page.Page) *Form {
	alike := slices.DeleteFunc(All(plain), func(other *Form) bool {
		return slices.ContainsFunc([]string{"action", "method"}, func(name string) bool {
			return page.Attr(other.Node, name) != page.Attr(f.Node, name)
		})
	})
	if len(alike) != 1 {
		return nil
	}
	return alike[0]
}

// KeptIn returns drawn with the values of f that scripts have taken out of it. It
// fails if drawn has no place for one.
func (f *Form) KeptIn(drawn *Form) (*Form, error) {
	var taken jsontree.Object
	for _, plain := range f.Fields {
		field := drawn.Field(plain.Name)
		switch {
		case plain.IsEmpty() || !plain.holdsData() || plain.IsToggle():
		case field == nil && (plain.Hidden || drawn.disables(plain.Name)):
		case field == nil:
			return nil, cannotKeep(plain)
		case field.IsEmpty():
			taken = taken.With(plain.Name, plain.Value())
		}
	}
	for _, value := range taken {
		var err error
		if drawn, err = drawn.Fill(jsontree.Object{value}); err != nil {
			return nil, cannotKeep(f.Field(value.Key))
		}
	}
	return drawn, nil
}

func (f *Form) disables(name string) bool {
	return slices.ContainsFunc(slices.Collect(f.Node.Descendants()), func(n *html.Node) bool {
		return page.Attr(n, "name") == name && page.HasAttr(n, "disabled")
	})
}

func cannotKeep(field *Field) error {
	const format = "the page's scripts take %s out of the form, so this would clear what the record has there"
	return types.Errorf(types.BadRequest, format, text.Line(field.Name, 80)).Fix("make this change in a browser; nothing was sent")
}
