package webpage

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/text"
)

// An inlineRow is where a field stands among the rows of other records that a
// form edits with its own, as lines-0-price does.
type inlineRow struct {
	set, column string
	index       int
	isSpare     bool // the row is blank, and the form is complete without it
}

var inlineName = text.Pattern(`^([\w-]+)-(\d{1,3})-(\w+)$`)

func (a *formAction) inlineRowOf(field *form.Field) (row inlineRow, isInRow bool) {
	parts := inlineName().FindStringSubmatch(field.Name)
	if parts == nil {
		return row, false
	}
	row.set, row.column = parts[1], parts[3]
	row.index, _ = strconv.Atoi(parts[2])
	filled, isCounted := a.number(row.set + "-INITIAL_FORMS")
	needed, _ := a.number(row.set + "-MIN_NUM_FORMS")
	// The first blank row is the way to add one.
	row.isSpare = isCounted && row.index > filled && row.index >= needed
	return row, true
}

// number returns what a hidden field counts.
func (a *formAction) number(name string) (n int, isThere bool) {
	field := a.Field(name)
	if field == nil {
		return 0, false
	}
	n, _ = strconv.Atoi(field.Text())
	return n, true
}

// inputName returns service_1_what for service_set-0-what.
func (r inlineRow) inputName() string {
	name := fmt.Sprintf("%s_%d_%s", strings.TrimSuffix(r.set, "_set"), r.index+1, r.column)
	return strings.ToLower(strings.ReplaceAll(name, "-", "_"))
}
