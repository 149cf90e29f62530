package runtime

import (
	"slices"
	"strings"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// checkFilters fails a list with a record that a given filter rules out. Some sites
// drop a filter whose value they do not know, and answer with everything.
func (c *call) checkFilters(records jsontree.Array) error {
	for _, given := range c.given {
		_, in := c.op.Input(given.Key)
		if in == nil || in.Shows == "" {
			continue
		}
		for _, wanted := range filterValues(in, given.Value) {
			if slices.ContainsFunc(records, func(record jsontree.Value) bool { return !shows(record, in.Shows, wanted) }) {
				return ignoredFilter(in, wanted)
			}
		}
	}
	return nil
}

// filterValues returns the values as the site reads them: one with the joining text in it is several.
func filterValues(in *spec.Input, given jsontree.Value) (values []string) {
	for _, item := range itemsOf(given) {
		if in.Join == "" {
			values = append(values, jsontree.Text(item))
		} else {
			values = append(values, strings.Split(jsontree.Text(item), in.Join)...)
		}
	}
	return slices.DeleteFunc(values, func(value string) bool { return strings.TrimSpace(value) == "" })
}

func shows(record jsontree.Value, pointer, wanted string) bool {
	return slices.ContainsFunc(itemsOf(valueAt(record, pointer)), func(has jsontree.Value) bool {
		return strings.EqualFold(jsontree.Text(has), strings.TrimSpace(wanted))
	})
}

func ignoredFilter(in *spec.Input, value string) error {
	err := types.Errorf(types.BadRequest, "the site ignored %q in the filter %s, and answered with records that lack it",
		text.Line(value, 80), in.Name).Fix("check its spelling and letter case")
	if in.Desc != "" {
		err.Fix("check its spelling and letter case (%s)", in.Desc)
	}
	return err
}

// needsAuth reports whether the caller gave an input that means nothing anonymously.
func (c *call) needsAuth() bool {
	return slices.ContainsFunc(c.given, func(given jsontree.Member) bool {
		_, in := c.op.Input(given.Key)
		return in != nil && in.NeedsAuth && jsontree.Text(given.Value) != "false"
	})
}
