package spec

import (
	"fmt"
	"slices"
	"strings"

	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/text"
)

// Label returns the label of the choice that has value, or "".
func (in *Input) Label(value string) string {
	if i := slices.IndexFunc(in.Choices, func(c Pair) bool { return c.Name == value }); i >= 0 {
		return in.Choices[i].Value
	}
	return ""
}

// Allowed returns what a caller may give, or nil if anything will do. A choice
// goes by its label, unless that could mean another choice.
func (in *Input) Allowed() []jsontree.Value {
	allowed := slices.Clone(in.Enum)
	for _, choice := range in.Choices {
		spelling := choice.Name
		if slices.Equal(in.meantBy(choice.Value), []string{choice.Name}) {
			spelling = choice.Value
		}
		allowed = append(allowed, jsontree.String(spelling))
	}
	return allowed
}

// meantBy returns the values that typed may stand for. A value wins over a label.
func (in *Input) meantBy(typed string) []string {
	var values []string
	for _, choice := range in.Choices {
		if choice.Name == typed {
			return []string{typed}
		}
		if strings.EqualFold(strings.TrimSpace(choice.Value), strings.TrimSpace(typed)) {
			values = append(values, choice.Name)
		}
	}
	return values
}

func (in *Input) choose(typed string) (jsontree.Value, error) {
	values := in.meantBy(typed)
	if len(values) == 1 {
		return ConvertTo(in.Type, jsontree.String(values[0]))
	}
	if len(values) > 1 {
		return nil, fmt.Errorf("has several choices with that label; give one of %s", strings.Join(values, ", "))
	}
	allowed := texts(in.Allowed())
	listed := text.Line(strings.Join(allowed, ", "), 400)
	return nil, fmt.Errorf("must be one of %s%s", listed, text.DidYouMean(typed, allowed))
}
